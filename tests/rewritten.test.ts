import { expect, test } from 'vitest';
import { Session, writeSource } from './support/sessions.ts';
import { build } from './support/stemma.ts';

test("a page is made again when a record changes and the session's summary does not", async () => {
  let site;
  for (const output of ['forty pears', 'sixty plums']) {
    const session = new Session('orchard');
    session.user('Count the fruit');
    session.tool('Bash', { command: 'count' }, output);
    session.assistant('Counted.');
    site = await build(['--source', writeSource([session])], site?.root);
    expect(site.read(`/sessions/${session.id}/`)).toContain(output);
  }
});
