// What was said in a session and when, for the weeks. What it made is in `work` and `artefacts`.
import type { MessageAddress } from '../model/routes.ts';
import type { Item } from '../model/transcript.ts';
import { endingOf, type EndingStatus } from '../transcript/ending.ts';
import { errorKey, errorLineOf } from '../transcript/errors.ts';
import { excerptOf, promptTitle, saysSomething } from '../transcript/title.ts';
import { openTodos } from '../transcript/todos.ts';
import { liveItemsOf } from '../transcript/transcript.ts';
import { groupBy } from '../util/collections.ts';
import { withShortPaths } from '../util/paths.ts';
import { shorten } from '../util/text.ts';
import type { SessionReading } from './summary.ts';

export interface Moment {
  /** `work` and `plan` only date a message, and have no text. An ending's text is in `ownBranch`. */
  kind: 'prompt' | 'reply' | 'work' | 'plan' | 'answer' | 'todo' | 'error' | EndingStatus;
  time: string;
  address: MessageAddress;
  text: string;
}

export type Activity = Moment[];

const LINE_LENGTH = 140;
/** In every time zone a day starts on a quarter of an hour, so a summary holds for all of them. */
const QUARTER_HOUR = 15 * 60_000;
const ERRORS_A_QUARTER = 5;

/** Of each quarter of an hour, only the first request, the last reply and a few errors are kept. */
export function activityOf(reading: SessionReading): Activity {
  const { transcript, addresses, worked } = reading;
  const live = liveItemsOf(transcript.main);
  const [counted, isLive] = [new Set(worked), new Set(live)];
  const moments: Moment[] = [];
  const add = (kind: Moment['kind'], item: Item, text = '', time = item.time) => {
    const address = addresses.get(item);
    if (address && time && counted.has(item))
      moments.push({ kind, time, address, text: shorten(withShortPaths(text), LINE_LENGTH) });
  };

  const dated = worked.filter(
    (item) => item.time && (item.kind !== 'notice' || item.notice === 'error'),
  );
  const quarterOf = ({ time = '' }: Item) => Math.floor(Date.parse(time) / QUARTER_HOUR);
  for (const items of groupBy(dated, quarterOf).values()) {
    const main = items.filter((item) => isLive.has(item));
    const prompt = main.filter((item) => item.kind === 'prompt').find(saysSomething);
    const reply = main.findLast(({ kind }) => kind === 'reply');
    if (prompt) add('prompt', prompt, promptTitle(prompt, 2 * LINE_LENGTH));
    if (reply) add('reply', reply, excerptOf(reply));
    if (!prompt && !reply && items[0]) add('work', items[0]);

    const errors = new Set<string>();
    for (const item of items) {
      const line = errors.size < ERRORS_A_QUARTER && errorLineOf(item);
      if (!line || errors.has(errorKey(line))) continue;
      errors.add(errorKey(line));
      add('error', item, line);
    }
  }

  for (const call of worked) {
    if (call.kind !== 'call') continue;
    const { action, result } = call;
    if (action.kind === 'plan') add('plan', call, '', result?.time);
    if (action.kind !== 'ask' || !isLive.has(call)) continue;
    // A long question must leave room for its answer.
    for (const { question, answer } of action.questions)
      if (answer) add('answer', call, `${shorten(question, 80)} → ${answer}`, result?.time);
  }
  for (const { text, call } of openTodos(live.filter((item) => item.kind === 'call')))
    add('todo', call, text);
  const ending = endingOf(live);
  if (ending) add(ending.status, ending.item);
  return moments;
}
