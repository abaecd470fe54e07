// How long the session list takes to answer a filter.
import type { Browser, Locator } from 'playwright-core';
import { median } from './report.ts';

const TYPED = new Map([
  ['search', 'the'],
  ['date', '2026-03-01'],
]);

/** From the input event until the answer has been painted. A menu gets its first choice. */
async function answerTime(field: Locator): Promise<number> {
  const typed = TYPED.get((await field.getAttribute('type')) ?? '') ?? '';
  return field.evaluate(async (element: HTMLInputElement | HTMLSelectElement, text) => {
    const status = document.querySelector('filtered-list [role=status]');
    if (!status) throw new Error('The list has no status line.');
    if (element instanceof HTMLSelectElement) element.selectedIndex = 1;
    else element.value = text;
    const start = performance.now();
    await new Promise((resolve) => {
      new MutationObserver(resolve).observe(status, { childList: true });
      element.dispatchEvent(new Event('input', { bubbles: true }));
    });
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  }, typed);
}

export async function reportFilters(browser: Browser, url: string): Promise<void> {
  const times = { 'rows not yet fetched': [] as number[], 'rows fetched': [] as number[] };
  for (let at = 0, amount = 1; at < amount; at += 1) {
    const page = await browser.newPage();
    await page.goto(url, { waitUntil: 'networkidle' });
    const fields = page.locator('filtered-list form [name]');
    amount = await fields.count();
    times['rows not yet fetched'].push(await answerTime(fields.nth(at)));
    await page.getByRole('button', { name: 'Clear' }).click();
    await page.waitForSelector('.unfiltered:not([hidden])');
    times['rows fetched'].push(await answerTime(fields.nth(at)));
    await page.close();
  }
  for (const [name, values] of Object.entries(times)) {
    console.log(
      `List, ${values.length} filters, ${name}: median ${Math.round(median(values))} ms, worst ${Math.round(Math.max(...values))} ms`,
    );
  }
}
