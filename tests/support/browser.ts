import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { serve } from './stemma.ts';

export const PHONE = { width: 360, height: 740 };

/** Playwright turns the back/forward cache off, which readers have on. */
export function launchChromium({ keepsPages = false } = {}) {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error('The browser tests need Chromium on the path.');
  const ignoreDefaultArgs = keepsPages ? ['--disable-back-forward-cache'] : [];
  return chromium.launch({ executablePath, ignoreDefaultArgs });
}

/** Serves a built root. A page from `open` fails its test on a console error or an outside request. */
export async function browse(root, launch) {
  const [server, browser] = await Promise.all([serve(root), launchChromium(launch)]);
  const open = async (path, options = {}) => {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const context = await browser.newContext({ baseURL: server.address, permissions, ...options });
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(15_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on(
      'request',
      (request) => request.url().startsWith(server.address) || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(path);
    return page;
  };
  const close = async () => {
    server.stop();
    await browser.close();
  };
  return { address: server.address, open, close };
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
