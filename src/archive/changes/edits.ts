// A session's own edits to each file, with the file's text around each where that is known.
import type { FileChange } from '../../model/actions.ts';
import { changesMade } from '../../model/actions.ts';
import { requestedHunks, hunkBetween, type Hunk } from '../../model/hunks.ts';
import type { MessageAddress } from '../../model/routes.ts';
import type { ToolCall } from '../../model/transcript.ts';
import { everyThread, itemsOf } from '../../transcript/transcript.ts';
import { append } from '../../util/collections.ts';
import { changesByFile, replay } from '../artefacts/versions.ts';
import type { OpenSession } from '../open.ts';
import { wholePath } from '../work.ts';

export interface FileEdit {
  call: ToolCall;
  file: FileChange;
  address: MessageAddress;
  isAbandoned: boolean;
  /** Undefined when it is not known. A new file's is empty. */
  before: string | undefined;
  after: string | undefined;
  /** `before` goes back to a listing, which may have lost the last line break. */
  isFromListing: boolean;
}

/** By whole path, in the order that they took effect. Failed and inherited edits are left out. */
export function editsOf(
  open: OpenSession,
  isWanted: (path: string) => boolean = () => true,
): Map<string, FileEdit[]> {
  const edits = new Map<string, FileEdit[]>();
  for (const [path, changes] of changesByFile(open)) {
    if (!isWanted(path)) continue;
    let isFromListing = false;
    for (const { origin, text: after, before, change } of replay(changes)) {
      const { call, file, address, branch, isInherited, read } = change;
      if (origin !== 'call' || file?.original) isFromListing = read !== undefined;
      if (origin !== 'call' || !file) continue;
      const isAbandoned = branch !== undefined;
      if (!isInherited)
        append(edits, path, { call, file, address, isAbandoned, before, after, isFromListing });
      if (file.edit.type === 'write') isFromListing = false;
    }
  }
  const pathOf = (recorded: string) => wholePath(open.session.artefactRoot, recorded);
  // Otherwise a file that was edited and then moved would seem to be still there.
  const orItsLeaving = (file: FileChange): FileChange =>
    file.movedFrom !== undefined && edits.has(pathOf(file.movedFrom))
      ? { path: file.movedFrom, edit: { type: 'delete' }, apply: () => undefined }
      : file;
  // A notebook's cell or a deletion has no text to replay.
  for (const thread of everyThread(open.transcript)) {
    const abandoned = new Set(thread.turns.flatMap((turn) => (turn.abandoned ? turn.items : [])));
    for (const call of itemsOf(thread)) {
      const address = open.addresses.get(call);
      if (call.kind !== 'call' || !address || open.isBorrowed(call, thread)) continue;
      for (const file of changesMade(call.action).map(orItsLeaving)) {
        const path = pathOf(file.path);
        const unknown = { before: undefined, after: undefined, isFromListing: false };
        if (['cell', 'delete'].includes(file.edit.type) && isWanted(path))
          append(edits, path, {
            call,
            file,
            address,
            isAbandoned: abandoned.has(call),
            ...unknown,
          });
      }
    }
  }
  return edits;
}

/** What the call's own records say that it did, for when the file's text is not known. */
export function recordedHunks({ file }: FileEdit): Hunk[] {
  const { edit, hunks, amended } = file;
  if (hunks) return hunks;
  if (edit.type === 'write' || edit.type === 'cell')
    return [hunkBetween('', amended?.text ?? edit.text ?? '')];
  return requestedHunks(file);
}
