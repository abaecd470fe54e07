// Work that may run in a worker. Each job loads its own code, so no run pays for all of it.
import { setTimeZone } from '../../util/days.ts';
import { explain } from '../../util/errors.ts';

const jobs = {
  ingestGroup: async () => (await import('../ingest/group.ts')).ingestGroup,
  rescanSession: async () => (await import('../ingest/amend.ts')).rescanSession,
  applyWithdrawals: async () => (await import('../ingest/amend.ts')).applyWithdrawals,
  dryRunGroup: async () => (await import('../ingest/dry-run.ts')).dryRunGroup,
  adoptTitles: async () => (await import('../ingest/amend.ts')).adoptTitles,
  adoptLabels: async () => (await import('../ingest/amend.ts')).adoptLabels,
  strayTagsIn: async () => (await import('../ingest/group.ts')).strayTagsIn,
  readFacts: async () => (await import('../load/summarise.ts')).readFacts,
  readSummary: async () => (await import('../load/summarise.ts')).readSummary,
  readQuotes: async () => (await import('../../emit/notes/quotes.ts')).readQuotes,
  writeSession: async () => (await import('../build/write-session.ts')).writeSession,
  writeOutputs: async () => (await import('../build/write-output.ts')).writeOutputs,
  writePages: async () => (await import('../build/write-output.ts')).writePages,
  redactedValuesIn: async () => (await import('../review/places.ts')).redactedValuesIn,
  valuesAt: async () => (await import('../review/places.ts')).valuesAt,
  reviewSession: async () => (await import('../review/session.ts')).reviewSession,
  findWithdrawnText: async () => (await import('../audit/withdrawn.ts')).findWithdrawnText,
  scanFiles: async () => (await import('../audit/scan.ts')).scanFiles,
};

export type JobName = keyof typeof jobs;
export type Job<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;

export interface JobRequest {
  name: JobName;
  args: unknown[];
  timeZone: string;
}

/** An error loses its class when it leaves a worker, so an expected one travels as data. */
export type JobAnswer = { value: unknown } | { message: string; hint: string };

export async function runJob({ name, args, timeZone }: JobRequest): Promise<JobAnswer> {
  setTimeZone(timeZone);
  try {
    const job = (await jobs[name]()) as (...values: unknown[]) => unknown;
    return { value: await job(...args) };
  } catch (error) {
    const expected = explain(error);
    if (!expected) throw error;
    return { message: expected.message, hint: expected.hint };
  }
}

export default runJob;
