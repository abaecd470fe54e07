// Changes to a stored session that need no source.
import { agentOf } from '../../sources/agents.ts';
import { isExcluded, ruleSubjectOf } from '../../archive/exclusion.ts';
import type { RedactionOptions } from '../../config/schema.ts';
import { withLabels } from '../../model/labels.ts';
import { CLAUDE_CODE, keyOf, type SessionContent, type StoredRecord } from '../../model/records.ts';
import { holdingsOf, losesMuch, withoutSweeping } from '../../redact/loss.ts';
import { MARKERS } from '../../redact/marker.ts';
import { omit } from '../../redact/omit.ts';
import { Redactor } from '../../redact/redactor.ts';
import { emptySession } from '../../sources/source.ts';
import { sessionState } from '../../store/layout.ts';
import { withLock } from '../../store/lock.ts';
import { readContent, readMeta, readSession } from '../../store/read.ts';
import { sharedTombstones, type Withdrawals } from '../../store/tombstones.ts';
import { DISK, saveMeta, saveSession, UNTOUCHED_DISK } from '../../store/write.ts';
import { rulesFor } from '../rules.ts';
import type { Workspace } from '../workspace.ts';
import { tagsIn, type StoreChange } from './group.ts';

function amend(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
  changesTo: (stored: SessionContent) => Partial<SessionContent>,
): Promise<StoreChange> {
  const { store, locks, rules } = workspace;
  return withLock(locks, id, async () => {
    const { meta, ...records } = readSession(store, id);
    const own = rulesFor(rules, meta.author);
    const redactor = new Redactor(own);
    const empty = emptySession(id, meta.source);
    const changes = { ...empty, ...changesTo({ ...empty, ...records }) };
    omit(agentOf(meta.source), changes, own);
    const content = await redactor.session(changes);
    const outcome = saveSession(store, id, meta, content, sharedTombstones(store, withdrawals));
    return {
      outcomes: [[id, outcome, sessionState(store, id)]],
      redactions: redactor.counts,
    };
  });
}

/** A stored session in memory, with these rules applied, and what it held before. */
export async function readRedacted(store: string, id: string, rules: RedactionOptions) {
  const stored = readContent(store, id);
  const before = withoutSweeping(rules) && holdingsOf(stored);
  const redactor = new Redactor(rules);
  omit(agentOf(stored.meta.source), stored, rules);
  return { content: await redactor.session(stored), meta: stored.meta, redactor, before };
}

/** `keep` holds back the rules that would destroy much text, and `look` writes nothing. */
export type RescanMode = 'look' | 'keep' | 'rewrite';

/** Applies today's rules to a stored session, whose source may be gone. */
export function rescanSession(
  { store, locks, rules }: Workspace,
  id: string,
  withdrawals: Withdrawals,
  mode: RescanMode,
): Promise<StoreChange & { isHeld: boolean }> {
  return withLock(locks, id, async () => {
    const own = rulesFor(rules, readMeta(store, id).author);
    let chosen = await readRedacted(store, id, own);
    let isHeld = false;
    const gentle = withoutSweeping(own);
    const after = gentle && mode === 'keep' ? holdingsOf(chosen.content) : undefined;
    if (gentle && after && chosen.before && losesMuch(chosen.before, after)) {
      // What Stemma's own rules take, such as a long private key, is never held back.
      const milder = await readRedacted(store, id, gentle);
      isHeld = losesMuch(holdingsOf(milder.content), after);
      if (isHeld) chosen = milder;
    }
    const { content, meta, redactor } = chosen;
    const disk = mode === 'look' ? UNTOUCHED_DISK : DISK;
    const nameBy = (some: RedactionOptions) => new Redactor(some).text(meta.author);
    const [whole, mild] = [
      await nameBy(rules.team),
      await nameBy(withoutSweeping(rules.team) ?? rules.team),
    ];
    // No source has the author, so a pattern that takes all of the name is held back too.
    isHeld ||= mode === 'keep' && whole !== mild && whole.replace(MARKERS, '').trim() === '';
    const author = isHeld ? mild : whole;
    const isRenamed = author !== meta.author && saveMeta(store, id, { ...meta, author }, disk);
    const outcome = saveSession(
      store,
      id,
      meta,
      content,
      sharedTombstones(store, withdrawals),
      disk,
    );
    return {
      outcomes: [[id, isRenamed ? 'updated' : outcome, sessionState(store, id)]],
      redactions: redactor.counts,
      isHeld,
    };
  });
}

/** Saves the session with no new records, which only takes out what has been withdrawn. */
export function applyWithdrawals(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, () => ({}));
}

/** Stores the titles whose `leafUuid` is a record of this session, and ignores the others. */
export function adoptTitles(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
  titles: StoredRecord[],
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, ({ main }) => {
    const keys = new Set(main.map(keyOf));
    const own = titles.filter((title) => keys.has(title.leafUuid ?? '') && !keys.has(keyOf(title)));
    return { main: [...new Map(own.map((title) => [keyOf(title), title])).values()] };
  });
}

/** Stores the labels that name this session. An excluded one takes only tags. */
export function adoptLabels(
  workspace: Workspace,
  id: string,
  withdrawals: Withdrawals,
  labels: StoredRecord[],
): Promise<StoreChange> {
  return amend(workspace, id, withdrawals, (stored) => {
    const tagged = { ...stored, main: withLabels(id, stored.main, tagsIn(labels)) };
    const isLeftOut = isExcluded(ruleSubjectOf(agentOf(CLAUDE_CODE), id, tagged), workspace.config);
    const main = isLeftOut ? tagged.main : withLabels(id, stored.main, labels);
    return main === stored.main ? {} : { main };
  });
}
