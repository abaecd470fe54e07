import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { baseOfSite } from '../../src/pipeline/build/output-folder.ts';
import { serveFiles, serveWithNginx } from './hosts.ts';
import { buildLocked, unlock } from './lock.ts';
import { scratch, serve } from './stemma.ts';

export const PHONE = { width: 360, height: 740 };

function setting(name, choices) {
  const chosen = process.env[name] || choices[0];
  if (!choices.includes(chosen)) throw new Error(`${name} is one of: ${choices.join(', ')}.`);
  return chosen;
}

export const isFirefox = setting('TEST_BROWSER', ['chromium', 'firefox']) === 'firefox';

const LOCKED_HOSTS = { files: serveFiles, nginx: serveWithNginx };
const lockedHost = LOCKED_HOSTS[setting('TEST_LOCKED', ['no', ...Object.keys(LOCKED_HOSTS)])];

/** What a journey may need and this run lack, for `test.skipIf`. */
export const lacks = {
  /** A locked site opens neither without JavaScript nor from a folder. */
  plainFiles: Boolean(lockedHost),
  /** Playwright does not see the requests that a service worker answers. */
  routing: Boolean(lockedHost),
  /** It cannot make a stock Firefox's page change its media. */
  media: isFirefox,
};

let firefoxDownloads;

function onPath(...names) {
  const found = names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error(`The browser tests need ${names[0]} on the path.`);
  return found;
}

/**
 * Playwright turns the back/forward cache off, which readers have on. `loopbackName` is a made-up
 * host that leads to this machine. With a `profile` folder, this gives a context.
 */
export async function launchBrowser({ keepsPages = false, loopbackName, profile, isDark } = {}) {
  const [engine, options] = isFirefox
    ? [
        // Later versions of Playwright send a command that Debian's Firefox does not know.
        (await import('playwright-firefox-esr')).firefox,
        {
          // A stock Firefox, over WebDriver BiDi.
          channel: 'moz-firefox',
          executablePath: onPath('firefox-esr', 'firefox'),
          downloadsPath: (firefoxDownloads ??= scratch()),
          firefoxUserPrefs: {
            'browser.sessionhistory.max_total_viewers': keepsPages ? 8 : 0,
            'network.dns.localDomains': loopbackName ?? '',
            'layout.css.prefers-color-scheme.content-override': isDark ? 0 : 1,
            'dom.events.testing.asyncClipboard': true,
          },
        },
      ]
    : [
        chromium,
        {
          executablePath: onPath('chromium', 'chromium-browser', 'google-chrome'),
          ignoreDefaultArgs: keepsPages ? ['--disable-back-forward-cache'] : [],
          args: loopbackName
            ? [`--host-resolver-rules=MAP ${loopbackName} 127.0.0.1`, '--no-proxy-server']
            : [],
        },
      ];
  return profile ? engine.launchPersistentContext(profile, options) : engine.launch(options);
}

/** Firefox fails the fetches of a page that is being left, and that is logged in these ways. */
const isCutShort = (text) =>
  isFirefox &&
  /^Failed to load (?:the index chunk.*NetworkError|‘’\. A ServiceWorker)|^error loading dynamically/s.test(
    text,
  );

async function serveLocked(root) {
  const base = baseOfSite(join(root, 'dist'));
  const { origin, stop } = await lockedHost({ [base]: await buildLocked(root, base) });
  return { address: origin + base, stop };
}

/**
 * Serves a built root, or with TEST_LOCKED a locked build of it. A page from `open` fails its test
 * on a console error or an outside request, unless it `isMissing` and the browser says so.
 */
export async function browse(root, launch) {
  const [server, browser] = await Promise.all([
    lockedHost ? serveLocked(root) : serve(root),
    launchBrowser(launch),
  ]);
  // Firefox takes its colour scheme only at its start.
  let dark;
  const browserFor = ({ colorScheme }) =>
    isFirefox && colorScheme === 'dark' ? (dark ??= launchBrowser({ isDark: true })) : browser;
  const open = async (path, { isMissing = false, ...options } = {}) => {
    const permissions = isFirefox ? [] : ['clipboard-read', 'clipboard-write'];
    const context = await (
      await browserFor(options)
    ).newContext({ baseURL: server.address, permissions, ...options });
    const page = await context.newPage();
    const faults = [];
    // The form is the host's 404 page.
    let mayBeMissing = isMissing || Boolean(lockedHost);
    page.setDefaultTimeout(15_000);
    page.on('pageerror', ({ message }) => isCutShort(message) || faults.push(message));
    page.on('console', (message) => {
      const text = message.text();
      const isExpected = mayBeMissing && text.includes('status of 404');
      if (message.type() === 'error' && !isExpected && !isCutShort(text)) faults.push(text);
    });
    page.on('request', (request) => {
      const url = request.url();
      if (!url.startsWith(server.address) && !/^(?:data|blob):/.test(url)) faults.push(url);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(path, { waitUntil: isMissing ? 'commit' : 'load' });
    if (lockedHost) await unlock(page);
    mayBeMissing = isMissing;
    return page;
  };
  const close = async () => {
    server.stop();
    await browser.close();
    await (await dark)?.close();
  };
  return { address: server.address, open, close };
}

/** Clicks a link, and gives the name and the text of the file that the browser saves. */
export async function download(link) {
  if (!isFirefox) {
    const [saved] = await Promise.all([link.page().waitForEvent('download'), link.click()]);
    return [saved.suggestedFilename(), readFileSync(await saved.path(), 'utf8')];
  }
  // Playwright does not hear of Firefox's. It makes an empty file first, and a part beside it.
  await link.click();
  const saved = () =>
    readdirSync(firefoxDownloads).map((name) => [
      name,
      readFileSync(join(firefoxDownloads, name), 'utf8'),
    ]);
  await expect.poll(saved).toEqual([[expect.any(String), expect.stringMatching(/./)]]);
  const [file] = saved();
  rmSync(join(firefoxDownloads, file[0]));
  return file;
}

/** Clicks the "Cite" inside `part`, and gives the quoted Markdown without its `>` and its credit. */
export async function quote(part) {
  await part.getByRole('button', { name: 'Cite' }).click();
  const dialog = part.page().getByRole('dialog', { name: 'Cite' });
  const text = await dialog.locator('[data-form=quotation]').textContent();
  await dialog.getByRole('button', { name: 'Close' }).click();
  return text.replace(/\n>\n> — .*$/, '').replace(/^> ?/gm, '');
}

export async function axeViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

export function scrollsSideways(page) {
  return page.evaluate(
    () => document.documentElement.scrollWidth > document.documentElement.clientWidth,
  );
}
