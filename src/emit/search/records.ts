import type { CustomRecord } from 'pagefind';
import type { OpenSession } from '../../archive/open.ts';
import { routes } from '../../model/routes.ts';
import { itemsOf } from '../../transcript/transcript.ts';

export type SearchRecord = CustomRecord;

export function sessionRecords({ session, transcript, isBorrowed }: OpenSession): SearchRecord[] {
  const said = itemsOf(transcript.main).flatMap((item) =>
    (item.kind === 'prompt' || item.kind === 'reply') && !isBorrowed(item, transcript.main)
      ? item.text
      : [],
  );
  const meta = { title: session.title };
  return [{ url: routes.session(session.id), content: said.join('\n'), language: 'en', meta }];
}
