// A session as a line of its prompts, for the family diagram.
import type { SessionReading } from '../summary.ts';

export type PromptLine = never[];

export function promptLineOf(_reading: SessionReading): PromptLine {
  return [];
}
