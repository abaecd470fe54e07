// A session's summary is all of it that stays in memory while the whole archive is worked on.
import { agentOf } from '../sources/agents.ts';
import { isOnWslDrive, WSL_RECORD } from '../model/checkout.ts';
import type { LineageFacts } from '../model/lineage.ts';
import { MEMORY_SOURCE, threadsOf, type StoredRecord } from '../model/records.ts';
import type { MessageAddress } from '../model/routes.ts';
import type { Item, Transcript } from '../model/transcript.ts';
import type { StoredSession } from '../store/read.ts';
import { layOut } from '../transcript/pages.ts';
import {
  excerptOf,
  givenTitle,
  promptTitle,
  promptWords,
  saysSomething,
  tagsOf,
  titleFromWork,
} from '../transcript/title.ts';
import { everyThread, itemsOf, liveItemsOf, readTranscript } from '../transcript/transcript.ts';
import { modelsOf, repliesOf, type ReplyUsage } from '../transcript/usage.ts';
import { compare, distinct } from '../util/collections.ts';
import { isWindowsPath, normalisePath } from '../util/paths.ts';
import { activityOf, type Activity } from './activity.ts';
import { branchSummariser, type BranchSummary } from './branches.ts';
import { checkoutOf, type CheckoutFacts } from './checkout.ts';
import { promptLineOf, type PromptLine } from './lineage/prompt-line.ts';
import { changesOf } from './artefacts/changes.ts';
import { summariseArtefacts, type ArtefactSummary } from './artefacts/summary.ts';
import { ruleSubjectOf, type RuleSubject } from './exclusion.ts';
import { lineageFacts } from './lineage/facts.ts';
import { ownershipOf, type Inheritance } from './open.ts';
import { workOf, type Work } from './work.ts';

/** A message as other pages refer to it. */
export interface MessageRef {
  address: MessageAddress;
  kind: Item['kind'];
  excerpt: string;
}

export interface Summary extends CheckoutFacts {
  id: string;
  author: string;
  source: string;
  /** Only its subagents' files were found. */
  lacksMain: boolean;
  isWithdrawn: boolean;
  /** Some of its messages are withdrawn, or all. */
  hasWithdrawals: boolean;
  givenTitle: string | null;
  /** A title from the session's own part: its first prompt that says something, or else its work. */
  promptTitle: string | null;
  opening: MessageRef | null;
  /** The words of the whole opening, each once. */
  openingWords: string;

  directory: string | null;
  /** Its paths ignore case, as they do on Windows and on WSL's Windows drives. */
  isWindows: boolean;
  isWsl: boolean;
  /** The checkout that a worktree belongs to, where that is recorded. */
  repository: string | null;
  branches: string[];
  startedAt: string | null;
  endedAt: string | null;
  models: string[];
  versions: string[];
  tags: string[];
  prompts: number;
  replies: number;
  toolCalls: number;
  rewinds: number;
  pages: number;
  subagents: { id: string; title: string }[];
  work: Work;
  promptLine: PromptLine;
  activity: Activity;
  artefacts: ArtefactSummary[];
  /** The root of the artefacts' paths. Unlike `directory`, it does not depend on lineage. */
  artefactRoot: string | null;
  /** What the session did after the history that it inherited. */
  ownBranch: BranchSummary;
  /** What the session did after each message in `messageRefs`. */
  branchSummaries: Record<string, BranchSummary | undefined>;
  /** The messages named by `SummaryRequest.referenced`, by uuid. */
  messageRefs: Record<string, MessageRef | undefined>;
}

/** A session as it is read once for all the parts of its summary. */
export interface SessionReading {
  transcript: Transcript;
  addresses: Map<Item, MessageAddress>;
  lastInheritedLine: number;
  /** The items of every thread that no other session counts. */
  worked: Item[];
}

export interface SummaryRequest extends Inheritance {
  /** Uuids of messages that other pages link to. */
  referenced: string[];
}

function settingOf(records: StoredRecord[]) {
  const messages = records.filter((record) => record.message && !record.isMeta);
  const times = distinct(messages.map((record) => record.timestamp)).sort(compare);
  const cwd = (messages.find((record) => record.cwd) ?? records.find((record) => record.cwd))?.cwd;
  return {
    directory: cwd ? normalisePath(cwd) : null,
    isWindows: isWindowsPath(cwd ?? ''),
    // Outside a repository, or off any branch, the branch is recorded as HEAD.
    branches: distinct(messages.map((record) => record.gitBranch)).filter(
      (name) => name !== '' && name !== 'HEAD',
    ),
    versions: distinct(messages.map((record) => record.version)),
    startedAt: times[0] ?? null,
    endedAt: times.at(-1) ?? null,
  };
}

export function summarise(
  session: StoredSession,
  request: SummaryRequest = { inheritedThrough: null, borrowed: [], referenced: [] },
): Summary {
  const agent = agentOf(session.meta.source);
  const transcript = readTranscript(session);
  const { pages, addresses } = layOut(session.id, transcript);
  const { lastInheritedLine, isBorrowed } = ownershipOf(transcript, request);
  const refTo = (item: Item | undefined): MessageRef | null => {
    const address = item && addresses.get(item);
    return address ? { address, kind: item.kind, excerpt: excerptOf(item) } : null;
  };

  const main = itemsOf(transcript.main);
  const counted = main.filter((item) => !isBorrowed(item, transcript.main));
  const live = liveItemsOf(transcript.main);
  const own = live.filter((item) => item.line > lastInheritedLine);
  const asking = (items: Item[]) =>
    items.filter((item) => item.kind === 'prompt' || item.kind === 'message');
  // Another agent's words count only where they open the session, as a teammate's task does.
  const requests = asking(own).filter(({ kind }, at) => kind === 'prompt' || at === 0);
  // What is typed mid-turn is mostly an afterthought.
  const isAfterthought = (item: Item) => Number(item.kind === 'prompt' && item.midTurn === true);
  const informative = requests
    .toSorted((a, b) => isAfterthought(a) - isAfterthought(b))
    .find(saysSomething);
  const opening = informative ?? requests[0] ?? asking(main)[0];
  const command = main.find((item) => item.kind === 'notice' && item.notice === 'command');

  const ownRecords = transcript.records.slice(lastInheritedLine + 1);
  const everyRecord = threadsOf(session).flat();
  const records =
    [ownRecords, everyRecord].find((some) => some.some(({ message }) => message)) ?? [];
  const setting = settingOf(records);
  const artefactRoot = settingOf(everyRecord).directory;
  const isMemory = session.meta.source === MEMORY_SOURCE;
  const original = session.main.findLast((record) => record.worktreeSession)?.worktreeSession;
  const wanted = new Set(request.referenced);
  const referenced = [...addresses.keys()].filter((item) => wanted.has(item.uuid)).reverse();
  const byUuid = <T>(valueOf: (item: Item) => T) =>
    Object.fromEntries(referenced.map((item) => [item.uuid, valueOf(item)]));
  const worked = everyThread(transcript).flatMap((thread) =>
    itemsOf(thread).filter((item) => !isMemory && !isBorrowed(item, thread)),
  );
  const reading = { transcript, addresses, lastInheritedLine, worked };
  const work = workOf(worked, addresses, ownRecords, setting.directory);
  const isWsl =
    !setting.isWindows &&
    (isOnWslDrive(setting.directory ?? '') || session.main.some(({ type }) => type === WSL_RECORD));
  const changes = changesOf(transcript, addresses, isBorrowed);
  const branchAfter = branchSummariser(transcript, addresses, refTo);

  return {
    id: session.id,
    author: session.meta.author,
    source: session.meta.source,
    lacksMain: main.length === 0,
    isWithdrawn: session.isWithdrawn,
    hasWithdrawals: everyRecord.some(({ withdrawn }) => withdrawn),
    givenTitle: isMemory
      ? `Memory of ${setting.directory ?? 'a project'}`
      : givenTitle(agent, session.main),
    promptTitle:
      (informative ? undefined : titleFromWork(isMemory ? [] : own)) ??
      (opening ? promptTitle(opening) : (refTo(command)?.excerpt ?? null)),
    opening: refTo(opening),
    openingWords: opening ? promptWords(opening) : '',

    ...setting,
    isWindows: setting.isWindows || isWsl,
    isWsl,
    repository: original?.originalCwd ? normalisePath(original.originalCwd) : null,
    ...checkoutOf(transcript, session.main, work, setting.directory),
    models: distinct(records.filter(agent.isReply).flatMap(modelsOf)),
    tags: tagsOf(session.main),
    prompts: counted.filter((item) => item.kind === 'prompt' && !item.midTurn).length,
    replies: counted.filter((item) => item.kind === 'reply').length,
    toolCalls: counted.filter((item) => item.kind === 'call').length,
    rewinds: transcript.rewinds.filter((uuid) => !request.borrowed.includes(uuid)).length,
    pages: pages.get(transcript.main)?.length ?? 1,
    subagents: transcript.subagents.map(({ agent: id, title }) => ({ id, title })),
    work,
    promptLine: promptLineOf(reading, wanted),
    activity: activityOf(reading),
    artefacts: summariseArtefacts(session.id, changes, artefactRoot),
    artefactRoot,
    ownBranch: branchAfter(lastInheritedLine),
    branchSummaries: byUuid(({ line }) => branchAfter(line)),
    messageRefs: byUuid((item) => refTo(item) ?? undefined),
  };
}

/** What is known of a session without looking at any other. It is loaded for every session. */
export interface SessionFacts {
  ruleSubject: RuleSubject;
  /** Final only if the session inherits nothing and no fork points into it. */
  summary: Summary;
  recordsTokens: boolean;
}

/** An entry for each message, by which copies are known. It is loaded for one circle at a time. */
export interface Traces {
  lineage: LineageFacts;
  replies: ReplyUsage[];
}

export function tracesOf(session: StoredSession): Traces {
  const agent = agentOf(session.meta.source);
  return {
    lineage: lineageFacts(agent, session.id, session.main),
    replies: repliesOf(agent, session),
  };
}

export function factsOf(session: StoredSession, { replies }: Traces): SessionFacts {
  return {
    ruleSubject: ruleSubjectOf(agentOf(session.meta.source), session.id, session),
    summary: summarise(session),
    recordsTokens: replies.length > 0,
  };
}
