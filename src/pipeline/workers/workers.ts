import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { timeZone } from '../../util/days.ts';
import { StemmaError } from '../../util/errors.ts';
import { oneAtATime } from '../../util/queue.ts';
import { runJob, type Job, type JobAnswer, type JobName } from './jobs.ts';
import { tuneForBuild } from './tuning.ts';

/** A worker takes a few tenths of a second to load and warm up. */
const MIN_JOBS_FOR_WORKERS = 24;

/** Each worker may hold a whole session. */
const MAX_WORKERS = 4;

export class Workers {
  private pool: Tinypool | undefined;
  private readonly inTurn = oneAtATime();

  /** Starts workers if this many jobs are worth it. Otherwise jobs run here, one at a time. */
  expect(jobs: number): void {
    if (this.pool || jobs < MIN_JOBS_FOR_WORKERS) return;
    tuneForBuild();
    const size = Math.min(MAX_WORKERS, availableParallelism());
    this.pool = new Tinypool({
      // The compiled entry, which lies beside this module's chunk.
      filename: new URL('worker.js', import.meta.url).href,
      minThreads: size,
      maxThreads: size,
      // Otherwise a worker's event loop hardly turns, and native memory is not freed.
      useAtomics: false,
    });
  }

  async run<Name extends JobName>(
    name: Name,
    ...args: Parameters<Job<Name>>
  ): Promise<Awaited<ReturnType<Job<Name>>>> {
    const request = { name, args, timeZone: timeZone() };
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
}
