// What is new and doubtful in one stored session.
import { agentOf } from '../../sources/agents.ts';
import { callsIn } from '../../agents/calls.ts';
import { summarise } from '../../archive/summary.ts';
import { commandOf, type Action } from '../../model/actions.ts';
import {
  blocksOf,
  everyBlockOf,
  keyOf,
  messageUuid,
  textOf,
  threadsOf,
  type StoredRecord,
} from '../../model/records.ts';
import type {
  ReviewedFile,
  ReviewedImage,
  ReviewedSession,
  ReviewedSuspect,
} from '../../model/review.ts';
import { suspectsIn } from '../../redact/suspects.ts';
import type { Place } from '../../store/decisions.ts';
import { readContent, readMeta, readTombstones } from '../../store/read.ts';
import { sharedTombstones, type Withdrawals } from '../../store/tombstones.ts';
import { withdraw } from '../../store/withdraw.ts';
import { groupBy } from '../../util/collections.ts';
import { dayOf } from '../../util/days.ts';
import { asString, isObject, parseJson } from '../../util/json.ts';
import { shorten } from '../../util/text.ts';
import { pushedFiles } from '../git/unpushed.ts';
import { readRedacted } from '../ingest/amend.ts';
import { rulesFor } from '../rules.ts';
import type { Workspace } from '../workspace.ts';
import { placeOf } from './places.ts';
import { promptsToRead } from './prompts.ts';

type Undecided<Item> = Omit<Item, 'isKept'>;

export interface SessionReview {
  /** Undefined when it has no new record with any text. */
  session: Undecided<ReviewedSession> | undefined;
  /** Each value once. */
  suspects: (Undecided<Omit<ReviewedSuspect, 'sessions'>> & { score: number; place: Place })[];
  images: Undecided<ReviewedImage>[];
  files: Undecided<ReviewedFile>[];
}

const SECRET_FILE = new RegExp(
  [
    String.raw`(?:^|\.)env(?:rc|\.(?!example|sample|template|[jt]s$|py$|d\.ts$)[\w.-]+)?$`,
    String.raw`\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfvars|ovpn)$`,
    String.raw`^id_(?:rsa|dsa|ecdsa|ed25519)$|^kubeconfig|^wp-config\.php$`,
    String.raw`^[._](?:netrc|npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|s3cfg|dev\.vars)$`,
    String.raw`(?:^|[._-])(?:secrets?|credentials?|creds|passwords?|tokens?|auth|service-?account)(?:[._-]\w+)?\.(?:json|ya?ml|toml|txt|ini|csv|xml|properties|conf)$`,
  ].join('|'),
  'i',
);
const SECRET_PATH =
  /(?:^|\/)\.(?:aws\/credentials|kube\/config|docker\/config\.json)$|\/secrets\/[^/.]+$/;
const SHOWS_FILE =
  /(?:^|[\s;|&(])(?:cat|bat|head|tail|less|more|grep|rg|sed|awk|jq|type|Get-Content)\s([^;|&>\n]*)/g;

function suggestsSecrets(path: string): boolean {
  const slashed = path.replaceAll('\\', '/');
  const name = slashed.split('/').at(-1) ?? '';
  return SECRET_PATH.test(slashed) || (/[._]|config/.test(name) && SECRET_FILE.test(name));
}

/** The files that a call showed, whether with a tool for reading or with a command. */
function pathsShown(action: Action): string[] {
  if (action.status !== 'ok') return [];
  if (action.kind === 'read' || action.kind === 'search') return action.path ? [action.path] : [];
  const operands = Array.from(
    (commandOf(action) ?? '').matchAll(SHOWS_FILE),
    ([, rest = '']) => rest,
  );
  return operands.flatMap((rest) => rest.match(/[^\s"'()]+/g) ?? []);
}

function recordsIn(files: Map<string, string>): StoredRecord[] {
  const threads = [...files].filter(([name]) => /^(?:main|agents\/.*)\.jsonl$/.test(name));
  const objects = threads.flatMap(([, text]) => text.split('\n').map(parseJson).filter(isObject));
  return objects as unknown as StoredRecord[];
}

const CONTEXT = 80;
const EXCERPT = 600;

/** `isChecked` says that the session is known to meet today's rules. Otherwise they are applied in memory. */
export async function reviewSession(
  { root, store, rules }: Workspace,
  id: string,
  base: string | undefined,
  withdrawals: Withdrawals,
  isChecked: boolean,
): Promise<SessionReview> {
  const meta = readMeta(store, id);
  const [agent, own] = [agentOf(meta.source), rulesFor(rules, meta.author)];
  const content = isChecked ? readContent(store, id) : (await readRedacted(store, id, own)).content;
  withdraw(agent, content, readTombstones(store, id), sharedTombstones(store, withdrawals));

  const pushed = pushedFiles(root, base, id);
  const pushedRecords = recordsIn(pushed);
  const old = new Set(pushedRecords.map(messageUuid));
  const records = threadsOf(content).flat();
  const fresh = records.filter((record) => !record.withdrawn && !old.has(messageUuid(record)));
  const freshSet = new Set(fresh);
  const inMessage = (record: StoredRecord) => ({ session: id, message: messageUuid(record) });

  const holders = new Map(records.map((record) => [keyOf(record), record]));
  const images = new Map<string, Undecided<ReviewedImage>>();
  for (const record of records) {
    for (const block of everyBlockOf(record)) {
      const file = asString(block.file);
      if (file === undefined) continue;
      if (block.type !== 'image') holders.set(`outputs/${file}`, record);
      else if (!pushed.has(`images/${file}`)) images.set(file, { ...inMessage(record), file });
    }
  }

  const pushedText = [...pushed.values()].join('\n');
  const occurrences = suspectsIn(content, own).filter(({ holder }) => holders.has(holder));
  const suspects = [...groupBy(occurrences, ({ value }) => value).values()].flatMap((all) => {
    // A title or a queue's copy cannot be withdrawn by itself, so a message is shown if one has it.
    const first = all.find(({ holder }) => holders.get(holder)?.uuid) ?? all[0];
    const record = holders.get(first?.holder ?? '');
    if (!first || !record || pushedText.includes(JSON.stringify(first.value).slice(1, -1)))
      return [];
    const { value, kind, score, text, start } = first;
    const before = text.slice(Math.max(0, start - CONTEXT), start).toWellFormed();
    const after = text.slice(start + value.length, start + value.length + CONTEXT).toWellFormed();
    return { value, ...inMessage(record), kind, before, after, score, place: placeOf(first) };
  });

  const files = callsIn(agent, records).flatMap(({ id: callId, action, record, result }) => {
    const path = pathsShown(action).find(suggestsSecrets);
    if (path === undefined || !result || !freshSet.has(result)) return [];
    const shown = blocksOf(result)
      .map((block) => textOf(block.content))
      .join('\n');
    const call = asString(callId) ?? '';
    return { ...inMessage(record), path, call, excerpt: shown.slice(0, EXCERPT).toWellFormed() };
  });

  const stored = { ...content, id, meta, isWithdrawn: false };
  const prompts = promptsToRead(agent, stored, pushedRecords);
  const { givenTitle, promptTitle, directory, startedAt } = summarise(stored);
  const title = shorten(givenTitle ?? promptTitle ?? id, 100);
  const isNew = prompts.length > 0 || (fresh.length > 0 && pushed.size === 0);
  const session = {
    id,
    title,
    directory,
    author: meta.author,
    startedAt,
    day: startedAt && dayOf(startedAt),
    isPushed: pushed.size > 0,
    prompts,
  };
  return { session: isNew ? session : undefined, suspects, images: [...images.values()], files };
}
