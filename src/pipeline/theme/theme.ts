// Reads what the config gives of a team's look. Each library is loaded only if its key is set.
import { readFileSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { CONFIG_FILE } from '../../config/load.ts';
import { isLinkAddress, NOT_A_LINK } from '../../config/theme.ts';
import type { Picture } from '../../emit/notes/link.ts';
import type { ThemeSettings } from '../../emit/pages/types.ts';
import { routes } from '../../model/routes.ts';
import { StemmaError } from '../../util/errors.ts';
import { withHome, isFile } from '../../util/files.ts';
import type { Workspace } from '../workspace.ts';

export interface Theme {
  settings: ThemeSettings;
  /** By route. A route does not change with its content, so a new style renders no page again. */
  files: Map<string, Uint8Array>;
  /** The paths of the files that were read. */
  inputs: string[];
}

/** Stands for the site's own host, which may not be known. */
const OWN_HOST = 'https://site.invalid';

/** Resolves an address as a link on the home page would be, so that it serves on any page. */
function hrefOf(address: string, base: string): string {
  const { origin, href } = new URL(address, OWN_HOST + base);
  return origin === OWN_HOST ? href.slice(OWN_HOST.length) : href;
}

class ThemeReader {
  readonly files: Theme['files'] = new Map();
  readonly inputs: string[] = [];

  constructor(private readonly workspace: Workspace) {}

  async logo(key: 'logo' | 'darkLogo'): Promise<Picture | undefined> {
    const path = this.pathOf(key);
    if (path === undefined) return undefined;
    const { publishedPicture } = await import('../../emit/notes/picture.ts');
    const found = await publishedPicture(readFileSync(path), (text) => Promise.resolve(text));
    if (!found)
      throw this.fault(key, `${path} is not an image`, 'Give a PNG, JPEG, GIF, WebP, AVIF or SVG.');
    const route = routes.themeFile(key.toLowerCase() + extname(found.picture.route));
    this.files.set(route, found.bytes);
    this.inputs.push(path);
    return { ...found.picture, route };
  }

  /** The accent comes first, so that the team's own rules can change it. */
  async styleSheet(): Promise<string | undefined> {
    const parts = [await this.accent(), await this.ownStyles()].filter((css) => css !== undefined);
    if (parts.length === 0) return undefined;
    const route = routes.themeFile('style.css');
    this.files.set(route, Buffer.from(parts.join('')));
    return route;
  }

  async introduction(base: string): Promise<string | undefined> {
    const { introduction } = this.workspace.config;
    if (introduction === undefined) return undefined;
    const { introductionHtml } = await import('../../emit/theme/introduction.ts');
    return introductionHtml(introduction, (address) => {
      if (isLinkAddress(address)) return hrefOf(address, base);
      throw this.fault('introduction', `the link to "${address}" ${NOT_A_LINK}`, 'Correct it.');
    });
  }

  private async accent(): Promise<string | undefined> {
    const { accent } = this.workspace.config;
    if (accent === undefined) return undefined;
    const css = (await import('../../emit/theme/accent.ts')).accentCss(accent);
    if (css !== undefined) return css;
    throw this.fault('accent', `"${accent}" is not a colour`, 'Give one such as #0b6e4f or teal.');
  }

  private async ownStyles(): Promise<string | undefined> {
    const path = this.pathOf('styleSheet');
    if (path === undefined) return undefined;
    const { css, files, inputs } = await (await import('./style-sheet.ts')).bundleStyles(path);
    for (const [route, bytes] of files) this.files.set(route, bytes);
    this.inputs.push(...inputs);
    return css;
  }

  private pathOf(key: 'logo' | 'darkLogo' | 'styleSheet'): string | undefined {
    const given = this.workspace.config[key];
    if (given === undefined) return undefined;
    const path = resolve(this.workspace.root, withHome(given));
    if (isFile(path)) return path;
    throw this.fault(key, `there is no file ${path}`, 'Give its path from the archive folder.');
  }

  private fault(key: string, cause: string, hint: string): StemmaError {
    const file = resolve(this.workspace.root, CONFIG_FILE);
    return new StemmaError(`${file}: "${key}": ${cause}.`, { hint });
  }
}

export async function loadTheme(workspace: Workspace, base: string): Promise<Theme> {
  const reader = new ThemeReader(workspace);
  const [logo, darkLogo] = [await reader.logo('logo'), await reader.logo('darkLogo')];
  const settings = {
    logo: logo ?? darkLogo,
    darkLogo,
    styleSheet: await reader.styleSheet(),
    introduction: await reader.introduction(base),
    headerLinks: workspace.config.headerLinks.map(({ label, url }) => ({
      label,
      href: hrefOf(url, base),
    })),
  };
  return { settings, files: reader.files, inputs: reader.inputs };
}
