import type { Command } from 'commander';
import { describeUndecided, type ReviewList } from '../../model/review.ts';
import type { Pending } from '../../pipeline/review/pending.ts';
import { commandLine } from '../command-line.ts';
import { addCommand, jsonOption, portOption, type RootFlags } from '../options.ts';
import { withExistingRoot, type TerminalRun } from '../run.ts';
import { print, printJson } from '../terminal.ts';

interface ReviewFlags extends RootFlags {
  json?: boolean;
  port: number;
}

/** Every session that is not pushed, and of the rest only what has not been kept. */
function listed({ sessions, suspects, images, files }: ReviewList): object {
  const open = <Item extends { isKept: boolean }>(items: Item[]) =>
    items.flatMap(({ isKept, ...item }) => (isKept ? [] : item));
  return {
    sessions: sessions.map(({ isKept, isPushed, ...one }) => ({
      ...one,
      partlyPushed: isPushed,
      reviewed: isKept,
    })),
    suspects: open(suspects),
    images: open(images),
    files: open(files),
  };
}

/** Serves the review until it is finished, and says whether everything was decided. */
export async function holdReview(
  run: TerminalRun,
  pending: Pending,
  flags: RootFlags & { port?: number },
): Promise<boolean> {
  const { Decider } = await import('../../pipeline/review/decide.ts');
  const { serveReview } = await import('../../pipeline/review/server.ts');
  const decider = await Decider.open(run, pending);
  const { address, finished } = await serveReview(
    run.workspace.store,
    pending,
    decider,
    flags.port ?? 0,
  );
  run.reporter.clear();
  print(
    `To decide: ${describeUndecided(pending.list()) || 'nothing'}.\nServing ${address} (Finish there, or Ctrl-C, stops it)`,
  );
  await finished;
  run.reporter.clear();
  const left = describeUndecided(pending.list());
  print(left ? `Still to decide: ${left}.` : 'All decided.');
  if (decider.hasEmptiedSite)
    print(
      `The built site held what you took out, and was emptied: ${commandLine('build', flags, '--no-ingest')}`,
    );
  return left === '';
}

export function addReview(program: Command): void {
  const summary = 'look over what is stored but not yet pushed, and keep, redact or drop it';
  addCommand(program, 'review', summary, 'stemma review --root ~/team-archive')
    .addOption(portOption().default(0))
    .addOption(jsonOption())
    .action((flags: ReviewFlags) =>
      withExistingRoot(flags, async (run) => {
        const { Pending } = await import('../../pipeline/review/pending.ts');
        const pending = await Pending.read(run);
        const list = pending.list();
        run.reporter.clear();
        if (flags.json) {
          printJson(listed(list));
          return;
        }
        if (Object.values(list).flat().length === 0) {
          print(
            `Nothing is waiting for review. To store new sessions: ${commandLine('sync', flags)}`,
          );
          return;
        }
        if (await holdReview(run, pending, flags)) print(`Next: ${commandLine('sync', flags)}`);
      }),
    );
}
