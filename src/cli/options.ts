// What the commands share, so that a flag means the same in all of them.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseFolder, refuseFlagsKeptByNpm, requireRoot } from './mistakes.ts';

export interface RootFlags {
  root: string;
}

export interface SourceFlags extends RootFlags {
  source?: string[];
  author?: string;
}

export function addCommand(
  program: Command,
  usage: string,
  summary: string,
  example: string,
): Command {
  return program
    .command(usage)
    .description(summary)
    .option('--root <dir>', 'the archive folder', parseFolder, '.')
    .option('--debug', 'show every warning, and the stack of an error')
    .addHelpText('after', `\nExample:\n  ${example}`)
    .showHelpAfterError(`\nExample:\n  ${example}\nAdd --help to see the usage.`)
    .hook('preAction', refuseFlagsKeptByNpm);
}

export function withSourceOptions(command: Command): Command {
  return command
    .option(
      '--source <path>',
      "a .claude folder, its projects folder, one project folder, or a file or folder of other conversation logs; may be repeated (default: Claude Code's own folder)",
      (path: string, earlier: string[] | undefined) => [...(earlier ?? []), path],
    )
    .addOption(authorOption());
}

export function authorOption(): Option {
  return new Option(
    '--author <name>',
    "whose new sessions these are (default: the config's, then git's user name)",
  );
}

export function withSiteOptions(command: Command): Command {
  return withSourceOptions(command)
    .option('--no-ingest', 'read no source, and publish the store as it is')
    .option('--base <path>', 'the path that the site is served under, such as /team/')
    .option('--site <url>', "the site's public address")
    .hook('preAction', () => {
      const { ingest, source, root } = command.opts<SourceFlags & { ingest: boolean }>();
      if (ingest) return;
      if (source)
        command.error('error: --no-ingest reads no source. Leave out either it or --source.');
      requireRoot(root);
    });
}

export function outOption(help = 'the folder that the site was built into'): Option {
  return new Option(
    '--out <dir>',
    `${help} (default: the config's, then dist in the archive folder)`,
  ).argParser(parseFolder);
}

export function portOption(): Option {
  return new Option('--port <number>', 'the port; 0 takes any free one')
    .default(4321)
    .argParser((text) => {
      if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
      throw new InvalidArgumentError('Give a number from 0 to 65535.');
    });
}
