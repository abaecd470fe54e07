import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { StemmaError } from '../../util/errors.ts';
import { runJob, type Job, type JobAnswer, type JobName } from './jobs.ts';
import { tuneForBuild } from './tuning.ts';

/** A thread takes a few tenths of a second to load and warm up. */
const JOBS_WORTH_THREADS = 24;

/** Each thread may hold a whole session. */
const MOST_THREADS = 4;

export class Workers {
  private pool: Tinypool | undefined;
  private latest: Promise<unknown> = Promise.resolve();

  /** Starts threads if this many jobs are worth it. Otherwise jobs run here, one at a time. */
  expect(jobs: number): void {
    if (this.pool || jobs < JOBS_WORTH_THREADS) return;
    tuneForBuild();
    const threads = Math.min(MOST_THREADS, availableParallelism());
    this.pool = new Tinypool({
      // The compiled entry, which lies beside this module's chunk.
      filename: new URL('worker.js', import.meta.url).href,
      minThreads: threads,
      maxThreads: threads,
      // Otherwise a thread's event loop hardly turns, and native memory is not freed.
      useAtomics: false,
    });
  }

  async run<Name extends JobName>(
    name: Name,
    ...args: Parameters<Job<Name>>
  ): Promise<Awaited<ReturnType<Job<Name>>>> {
    const request = { name, args };
    const answer = this.pool
      ? ((await this.pool.run(request)) as JobAnswer)
      : await this.inTurn(() => runJob(request));
    if ('value' in answer) return answer.value as Awaited<ReturnType<Job<Name>>>;
    throw new StemmaError(answer.message, { hint: answer.hint });
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy();
  }

  private inTurn(job: () => Promise<JobAnswer>): Promise<JobAnswer> {
    const answer = this.latest.then(job);
    this.latest = answer.catch(() => undefined);
    return answer;
  }
}
