import { join } from 'node:path';
import { Command } from 'commander';
import { readText } from '../util/files.ts';
import { packageRoot } from '../util/package.ts';
import { addAudit } from './commands/audit.ts';
import { addBuild, addPassphrase } from './commands/build.ts';
import { addDigest } from './commands/digest.ts';
import { addExport } from './commands/export.ts';
import { addHook } from './commands/hook.ts';
import { addIngest } from './commands/ingest.ts';
import { addInit } from './commands/init.ts';
import { addLineage, addList, addSearch } from './commands/query.ts';
import { addRemove } from './commands/remove.ts';
import { addRestore } from './commands/restore.ts';
import { addReview } from './commands/review.ts';
import { addDev, addMcp, addPreview } from './commands/serve.ts';
import { addStatus, addSync } from './commands/sync.ts';
import { addWhy } from './commands/why.ts';

const manifest = readText(join(packageRoot, 'package.json'));
const { version, description } = JSON.parse(manifest) as Record<'version' | 'description', string>;

const COMMANDS_BY_JOB = {
  'Start and publish': [addInit, addPassphrase, addBuild, addPreview, addDev],
  'Share your sessions': [addSync, addReview, addStatus, addHook, addIngest, addAudit, addRemove],
  'Find things': [addSearch, addList, addLineage, addWhy, addDigest, addMcp],
  'Take a session with you': [addExport, addRestore],
};

export function createProgram(): Command {
  const program = new Command('stemma')
    .description(description)
    .version(version)
    .addHelpText('after', '\nExample:\n  stemma build && stemma preview')
    .showHelpAfterError(
      'Write the command first, and then its flags. Add --help to see the commands.',
    )
    .exitOverride();

  for (const [job, commands] of Object.entries(COMMANDS_BY_JOB)) {
    program.commandsGroup(`${job}:`);
    for (const add of commands) add(program);
  }
  program.commandsGroup('Help:').helpCommand('help [command]', "show a command's flags");
  return program;
}
