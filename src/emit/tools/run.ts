// The line that sums up a run of calls.
import { groupBy } from '../../util/collections.ts';
import { formatNumber, plural } from '../../util/format.ts';
import { capitalise } from '../../util/text.ts';
import { NO_CALL, type Activity, type ToolView } from './view.ts';

const MOST_NAMED = 3;

const TROUBLES = ['failed', 'refused', 'interrupted', 'unanswered'] as const;

/** A refused call did nothing, and a failed one read or changed no file; a failed command ran. */
function activityOf({ activity, status }: ToolView): Activity | 'attempt' {
  const isFileWork = activity === 'read' || activity === 'edit' || activity === 'todo';
  return status === 'refused' || (isFileWork && status !== 'ok') ? 'attempt' : activity;
}

/** "Read 6 files, edited 2, ran 3 commands". A file counts once, however often it was touched. */
export function describeRun(views: ToolView[]): string {
  const doing = (activity: Activity | 'attempt') =>
    views.filter((view) => activityOf(view) === activity);
  const calls = (activity: Activity | 'attempt') => doing(activity).length;
  const files = (activity: Activity) => new Set(doing(activity).map((view) => view.subject)).size;
  const times = (count: number) =>
    count === 1 ? 'once' : count === 2 ? 'twice' : plural(count, 'time');

  const parts: string[] = [];
  const add = (count: number, phrase: (count: number) => string) => {
    if (count > 0) parts.push(phrase(count));
  };
  const another = () => (parts.length > 0 ? 'other ' : '');
  add(files('read'), (n) => `read ${plural(n, 'file')}`);
  add(files('edit'), (n) => `edited ${parts.length > 0 ? formatNumber(n) : plural(n, 'file')}`);
  add(calls('run'), (n) => `ran ${plural(n, 'command')}`);
  add(calls('search'), (n) => `searched ${times(n)}`);
  add(calls('web'), (n) => `made ${plural(n, 'web request')}`);
  add(calls('agent'), (n) => `started ${plural(n, 'subagent')}`);
  add(calls('todo'), () => 'updated the to-dos');
  const others = [...groupBy(doing('other'), (view) => view.name)];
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
export function describeTrouble(views: ToolView[]): string | undefined {
  const parts = TROUBLES.flatMap((status) => {
    const count = views.filter((view) => view.status === status).length;
    return count > 0 ? `${formatNumber(count)} ${status}` : [];
  });
  return parts.join(', ') || undefined;
}
