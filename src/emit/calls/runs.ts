// The line that sums up several consecutive tool calls.
import { NO_CALL, pathsOf, type Action } from '../../model/actions.ts';
import { groupBy } from '../../util/collections.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { pathFrom } from '../../util/paths.ts';
import { capitalise } from '../../util/text.ts';

const MOST_NAMED = 3;

const TROUBLES = ['failed', 'refused', 'interrupted', 'unanswered'] as const;

type Verb = Action['kind'] | 'web' | 'attempt';

/** A refused call, or a failed read, change or to-do, is only an attempt. A failed command ran. */
function verbOf(action: Action): Verb {
  const isWeb = action.kind === 'search' && action.onWeb;
  const verb =
    action.kind === 'other' ? (action.resembles ?? 'other') : isWeb ? 'web' : action.kind;
  const needsSuccess = verb === 'read' || verb === 'change' || verb === 'todo';
  return action.status === 'refused' || (needsSuccess && action.status !== 'ok') ? 'attempt' : verb;
}

/** "Read 6 files, edited 2, ran 3 commands". A file counts once, however often it was touched. */
export function describeRun(actions: Action[], directory: string | null = null): string {
  const doing = (verb: Verb) => actions.filter((action) => verbOf(action) === verb);
  const calls = (verb: Verb) => doing(verb).length;
  const filesOf = (action: Action) =>
    action.kind === 'change' ? action.files.map(({ path }) => path) : (pathsOf(action)[0] ?? '');
  const files = (verb: Verb) =>
    new Set(
      doing(verb)
        .flatMap(filesOf)
        .map((path) => pathFrom(directory, path)),
    ).size;
  const times = (count: number) =>
    count === 1 ? 'once' : count === 2 ? 'twice' : plural(count, 'time');

  const parts: string[] = [];
  const add = (count: number, phrase: (count: number) => string) => {
    if (count > 0) parts.push(phrase(count));
  };
  const another = () => (parts.length > 0 ? 'other ' : '');
  add(files('read'), (n) => `read ${plural(n, 'file')}`);
  add(files('change'), (n) => `edited ${parts.length > 0 ? formatNumber(n) : plural(n, 'file')}`);
  add(calls('run'), (n) => `ran ${plural(n, 'command')}`);
  add(calls('search'), (n) => `searched ${times(n)}`);
  add(calls('web'), (n) => `made ${plural(n, 'web request')}`);
  add(calls('todo'), () => 'updated the to-dos');
  const others = [...groupBy(doing('other'), ({ label }) => label)];
  if (others.length > MOST_NAMED)
    parts.push(`made ${plural(calls('other'), `${another()}tool call`)}`);
  else {
    for (const [name, { length }] of others)
      parts.push(
        name === NO_CALL
          ? `got ${plural(length, 'result')} with no recorded call`
          : `used ${name} ${times(length)}`,
      );
  }
  add(calls('attempt'), (n) => `tried ${plural(n, `${another()}call`)}`);
  return capitalise(parts.join(', '));
}

/** "1 failed, 1 refused", or undefined when all went well. */
export function describeTrouble(actions: Action[]): string | undefined {
  const parts = TROUBLES.flatMap((status) => {
    const count = actions.filter((action) => action.status === status).length;
    return count > 0 ? `${formatNumber(count)} ${status}` : [];
  });
  return parts.join(', ') || undefined;
}
