// What happened in a session and when, for the weeks.
import type { SessionReading } from './summary.ts';

export type Activity = never[];

export function activityOf(_reading: SessionReading): Activity {
  return [];
}
