// Pulls, ingests, audits, commits the store and pushes. Each step can be done again after a kill.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE } from '../../config/load.ts';
import { describeUndecided } from '../../model/review.ts';
import { storeFingerprints } from '../../store/layout.ts';
import { StemmaError } from '../../util/errors.ts';
import { plural } from '../../util/format.ts';
import { hashValue } from '../../util/ids.ts';
import { auditStore } from '../audit/audit.ts';
import { describeFinding } from '../audit/finding.ts';
import { commitStore, unstageStore } from '../git/commit.ts';
import { staleCommits, undoCommand } from '../git/history.ts';
import { fetch, pull } from '../git/pull.ts';
import { Repository, STORE_PATH, type Upstream } from '../git/repository.ts';
import { findUnpushed } from '../git/unpushed.ts';
import { ingest, type IngestOptions, type IngestReport } from '../ingest/ingest.ts';
import { Pending } from '../review/pending.ts';
import { withBuildLock, type Run } from '../run.ts';
import { openWorkspace, prepareScratch, type Workspace } from '../workspace.ts';

export interface SyncOptions extends IngestOptions {
  /** Commits what has not been reviewed too. */
  yes?: boolean | undefined;
  /** Told of each step that is done, since a later one may fail. */
  onIngest: (report: IngestReport) => void;
  onStep: (label: 'Pulled' | 'Committed' | 'Pushed', what: string) => void;
}

/** A teammate may push, or the hook may store a session, between one step and the next. */
const ATTEMPTS = 4;

function repositoryOf({ root, store }: Workspace): Repository {
  const repository = Repository.around(root);
  const refuse = (cause: string, hint: string) => new StemmaError(cause, { hint });
  if (!repository)
    throw refuse(
      `${root} is not in a git repository.`,
      'Run `git init` there, or give --root a clone of the archive.',
    );
  if (!repository.tracks(store))
    throw refuse(
      `Git ignores ${STORE_PATH} here.`,
      'Start an archive that tracks it, with `stemma init`.',
    );
  const folder = repository.run(['rev-parse', '--absolute-git-dir']);
  const isUnderWay = (name: string) => existsSync(join(folder, name));
  if (
    ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'].some(
      isUnderWay,
    )
  )
    throw refuse(
      'A merge or a rebase is under way.',
      'Finish or abort it, as `git status` says, and sync again.',
    );
  if (repository.branch === undefined)
    throw refuse(
      'Git is on no branch.',
      'Switch to one, as with `git switch main`, and sync again.',
    );
  return repository;
}

async function refuseFindings(run: Run, report: IngestReport, ids: string[]): Promise<void> {
  const { findings } = await auditStore(run, ids);
  const lines = [
    ...findings.map((finding) => describeFinding(`${STORE_PATH}/${finding.file}`, finding)),
    ...ids
      .filter((id) => report.held.has(id))
      .map((id) => `${STORE_PATH}/${id}  text that the rules would take`),
  ];
  if (lines.length === 0) return;
  throw new StemmaError(
    [
      `The audit has ${plural(lines.length, 'finding')}, so nothing was committed:`,
      ...lines.slice(0, 20),
    ].join('\n  '),
    {
      hint: 'Follow any warning above. If a finding stays, add its text to redact.words, or to redact.allow if it is harmless.',
    },
  );
}

export class Unreviewed extends StemmaError {}

async function refuseUnreviewed(run: Run): Promise<void> {
  const left = describeUndecided((await Pending.read(run)).list());
  if (left === '') return;
  throw new Unreviewed(`Nothing was committed or pushed. Not reviewed yet: ${left}.`, {
    hint: 'Run `stemma sync --review` to look it over. To share it all unseen, run `stemma sync --yes`.',
  });
}

function refuseStaleCommits(repository: Repository): void {
  const stale = staleCommits(repository);
  if (stale.length === 0) return;
  const undo = undoCommand(repository, stale);
  throw new StemmaError(
    [
      'Nothing was pushed. Commits of yours hold text that is private, or has since been redacted, dropped or withdrawn:',
      ...stale.slice(0, 20).map(({ commit, holding }) => `${commit}  ${holding}`),
    ].join('\n  '),
    {
      hint: `Run \`${undo}\`, and sync again. That undoes those commits and your later ones, and changes no file. Anything else that they held stays staged, for you to commit.`,
    },
  );
}

function warnOfSettings({ reporter }: Run, repository: Repository): void {
  const names = [CONFIG_FILE, '.gitattributes'];
  const changed = names.filter((name) => repository.run(['status', '--porcelain', '--', name]));
  if (changed.length > 0)
    reporter.warn(
      `Sync commits only the store. For the team to get ${changed.join(' and ')}, commit that yourself.`,
    );
}

class Sync {
  private readonly repository: Repository;
  private readonly upstream: Upstream | undefined;

  constructor(
    private run: Run,
    private readonly options: SyncOptions,
  ) {
    this.repository = repositoryOf(run.workspace);
    this.upstream = this.repository.upstream;
    warnOfSettings(run, this.repository);
  }

  /** Returns false if it was overtaken, and has to start again. */
  async attempt(): Promise<boolean> {
    const { repository, upstream, options } = this;
    // What was staged earlier may have been redacted since.
    unstageStore(repository);
    const unreachable = upstream && (await this.pull(upstream));
    const { run } = this;
    const report = await ingest(run, options);
    options.onIngest(report);

    const stateOf = () => hashValue([...storeFingerprints(run.workspace.store)]);
    const checked = stateOf();
    const { ids } = findUnpushed(run.workspace, repository);
    await refuseFindings(run, report, ids);
    if (upstream) refuseStaleCommits(repository);
    if (!options.yes) await refuseUnreviewed(run);
    const before = repository.commitOf('HEAD');
    const sessions = plural(ids.length, 'session');
    const outcome = commitStore(
      repository,
      run.workspace,
      `Store ${sessions}`,
      () => stateOf() === checked,
    );
    if (outcome === 'overtaken') return false;

    const failure = upstream && (unreachable ?? this.push(upstream));
    if (
      upstream &&
      failure !== undefined &&
      unreachable === undefined &&
      this.wasOvertaken(upstream)
    ) {
      // What is coming may withdraw some of this commit's text, so it is made again afterwards.
      if (outcome === 'committed') this.undoCommit(before);
      return false;
    }
    options.onStep('Committed', outcome === 'committed' ? sessions : 'nothing new');
    if (upstream && failure !== undefined) {
      throw new StemmaError(`Nothing was pushed to ${upstream.remote}. Git said:\n${failure}`, {
        hint: 'Your sessions are stored and committed. Sync again once that is mended.',
      });
    }
    options.onStep(
      'Pushed',
      upstream
        ? `${upstream.ref} is up to date`
        : 'nothing: add a remote with `git remote add origin URL`',
    );
    return true;
  }

  /** Returns what git said, if the remote could not be reached. */
  private async pull(upstream: Upstream): Promise<string | undefined> {
    const { repository, run } = this;
    run.reporter.stage('Pulling');
    const unreachable = fetch(repository, upstream);
    const commits = await pull(repository, run.workspace, upstream);
    if (commits === 0) return unreachable;
    this.options.onStep('Pulled', plural(commits, 'commit'));
    // The team's config may have changed.
    this.run = { ...run, workspace: await openWorkspace(run.workspace.root, run.reporter.warn) };
    return unreachable;
  }

  /** Returns what git said, if it failed. */
  private push({ remote, branch }: Upstream): string | undefined {
    const { repository } = this;
    const head = repository.commitOf('HEAD');
    if (head === undefined || head === repository.pushed) return undefined;
    this.run.reporter.stage('Pushing');
    // A tag could carry a commit that was undone for what it held.
    const args = [
      'push',
      '--quiet',
      '--no-follow-tags',
      '--set-upstream',
      remote,
      `HEAD:${branch}`,
    ];
    const { status, said } = repository.attempt(args);
    return status === 0 ? undefined : said;
  }

  private wasOvertaken(upstream: Upstream): boolean {
    const { repository } = this;
    const known = repository.pushed;
    return fetch(repository, upstream) === undefined && repository.pushed !== known;
  }

  private undoCommit(parent: string | undefined): void {
    this.repository.run(
      parent ? ['reset', '--quiet', '--soft', parent] : ['update-ref', '-d', 'HEAD'],
    );
    unstageStore(this.repository);
  }
}

export async function sync(run: Run, options: SyncOptions): Promise<void> {
  const syncing = new Sync(run, options);
  prepareScratch(run.workspace);
  const work = async () => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) if (await syncing.attempt()) return;
    throw new StemmaError('The archive kept changing during the sync, so nothing was pushed.', {
      hint: 'Sync again in a moment. Your sessions are stored.',
    });
  };
  await withBuildLock(run.workspace, work, run.reporter);
}
