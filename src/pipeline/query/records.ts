// A session's search records, from a cache. Keys and text are kept apart, as few texts are read.
import { join } from 'node:path';
import type { Archive, Session } from '../../archive/archive.ts';
import type { Entry } from '../../search/entry.ts';
import type { SearchRecord } from '../../search/records.ts';
import { sessionFingerprint } from '../../store/layout.ts';
import type { Span } from '../../util/edits.ts';
import { CacheFile } from '../cache.ts';
import { passagesFolder } from '../ingest/store-state.ts';
import type { Workspace } from '../workspace.ts';

export interface HeldRecord extends Pick<SearchRecord, 'content' | 'words'> {
  read: () => Promise<Entry>;
}

/** A record's keys, and where its entry lies in the file of text. */
type Keys = Omit<HeldRecord, 'read'> & Span;

async function make({ store, config }: Workspace, archive: Archive, session: Session) {
  const { contextOf } = await import('../../archive/context.ts');
  const { openSession } = await import('../../archive/open.ts');
  const { sessionRecords } = await import('../../emit/passages.ts');
  return sessionRecords(openSession(store, contextOf(archive, session)), config.search);
}

/** Only the session that was read last is kept, so memory does not grow with the archive. */
let latest: { file: CacheFile; text: Buffer } | undefined;

export async function recordsOf(
  workspace: Workspace,
  archive: Archive,
  session: Session,
): Promise<HeldRecord[]> {
  const { id, descent, title, place } = session;
  const inputs = [
    sessionFingerprint(workspace.store, id),
    descent,
    title,
    place,
    workspace.config.search,
  ];
  const fileOf = (name: string) => new CacheFile(join(passagesFolder(workspace), id, name), inputs);
  const [keysFile, textFile] = [fileOf('keys'), fileOf('text')];
  const fill = async () => {
    const records = await make(workspace, archive, session);
    const entries = records.map(({ entry }) => Buffer.from(JSON.stringify(entry)));
    let end = 0;
    const keys = records.map(({ content, words }, at): Keys => {
      const start = end;
      end += entries[at]?.length ?? 0;
      return { content, words, start, end };
    });
    const files = { keys: Buffer.from(JSON.stringify(keys)), text: Buffer.concat(entries) };
    keysFile.write(files.keys);
    textFile.write(files.text);
    return files;
  };
  const read = async ({ start, end }: Keys) => {
    const text = latest?.file === textFile ? latest.text : (textFile.read() ?? (await fill()).text);
    latest = { file: textFile, text };
    return JSON.parse(text.toString('utf8', start, end)) as Entry;
  };
  const keys = JSON.parse(String(keysFile.read() ?? (await fill()).keys)) as Keys[];
  return keys.map((record) => ({ ...record, read: () => read(record) }));
}
