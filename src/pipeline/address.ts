// Where the site is served from, for the build and for every link that a command prints.
import { onSite, type Addresses } from '../emit/markdown/addresses.ts';
import type { SiteSettings } from '../emit/pages/types.ts';
import { withBase } from '../model/routes.ts';
import { StemmaError } from '../util/errors.ts';
import type { Workspace } from './workspace.ts';

/** `team`, `/team` and `/team/` are the same base. */
function normaliseBase(base: string): string {
  const parts = base.split('/').filter(Boolean);
  if (parts.some((part) => !/^[\w.~-]+$/.test(part) || /^\.+$/.test(part))) {
    throw new StemmaError(`"${base}" cannot be the base path.`, {
      hint: 'Give a path of letters, digits, dots and dashes, such as /team/. A whole address goes in --site.',
    });
  }
  return ['', ...parts, ''].join('/');
}

/** Where the site is served from: by the flags, and otherwise by the config. */
export function addressOf(
  { config }: Workspace,
  options: { base?: string | undefined; site?: string | undefined },
): Pick<SiteSettings, 'base' | 'origin'> {
  const site = options.site ?? config.site;
  const url = site !== undefined && URL.canParse(site) ? new URL(site) : undefined;
  if (site !== undefined && !/^https?:$/.test(url?.protocol ?? '')) {
    throw new StemmaError(`"${site}" is not a web address.`, {
      hint: 'Give --site a whole address, such as https://archive.example.org.',
    });
  }
  return {
    base: normaliseBase(options.base ?? config.base ?? url?.pathname ?? '/'),
    origin: url?.origin,
  };
}

/** Makes a function from a route to its address, which is absolute if the config names the site. */
export function linker(workspace: Workspace): (route: string) => string {
  const { origin = '', base } = addressOf(workspace, {});
  return (route) => origin + withBase(base, route);
}

/** How Markdown that a command prints refers to the site. */
export function siteAddresses(workspace: Workspace): Addresses {
  return onSite(linker(workspace), workspace.config.lock === true);
}
