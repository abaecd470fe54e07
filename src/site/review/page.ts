// The page of `stemma review`: one list, moved through and decided by keyboard.
import { describeUndecided, type ReviewAction, type ReviewList } from '../../model/review.ts';
import { make } from '../scripts/dom.ts';
import { sectionsOf, type Choice, type Row } from './items.ts';

// The tab keeps the token, and the address bar and the history do not.
if (location.hash) sessionStorage.setItem('token', location.hash.slice(1));
history.replaceState(null, '', '/');
addEventListener('hashchange', () => location.reload());

const status = document.querySelector('output') as HTMLOutputElement;
const container = document.getElementById('sections') as HTMLElement;
const finish = document.getElementById('finish') as HTMLButtonElement;
const rows = new Map<Element, Row>();
const images = new Map<string, HTMLImageElement>();
let isBusy = false;

async function ask(path: string, body?: unknown): Promise<Response> {
  const response = await fetch(path, {
    headers: { authorization: `Bearer ${sessionStorage.getItem('token') ?? ''}` },
    ...(body !== undefined && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Error('The review has stopped. Run “stemma review” again: your decisions are saved.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function showFault(error: unknown): void {
  status.className = 'fault';
  status.value = error instanceof Error ? error.message : String(error);
}

function imageAt(path: string): HTMLImageElement {
  const known = images.get(path);
  if (known) return known;
  const image = make('img', { alt: 'An image in the session' });
  images.set(path, image);
  ask(path)
    .then(async (response) => (image.src = URL.createObjectURL(await response.blob())))
    .catch(showFault);
  return image;
}

function buttonOf({ key, label, step }: Choice): HTMLElement {
  const button = make('button', {}, `${label} `, make('kbd', {}, key));
  // Safari does not focus a button, and the row would close before the click.
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = () => decide([step]);
  return button;
}

function itemOf(row: Row): HTMLElement {
  const className = ['item', ...row.classes].join(' ');
  const item = make('article', { className, tabIndex: 0 }, ...row.content);
  // A row gets its buttons only when it is focused, since a first review may have a thousand rows
  // and the list is drawn again after each decision.
  const addButtons = () =>
    item.append(make('div', { className: 'actions' }, ...row.choices.map(buttonOf)));
  item.addEventListener('focus', addButtons, { once: true });
  rows.set(item, row);
  return item;
}

const current = () => document.activeElement?.closest('.item') ?? undefined;

function focus(item: Element | undefined): void {
  if (!(item instanceof HTMLElement)) return;
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: 'nearest' });
}

/** Draws the list, and goes to the next row that needs a decision. */
function draw(list: ReviewList): void {
  const before = [...rows];
  const at = before.findIndex(([item]) => item === current());
  const ahead = new Set(before.slice(Math.max(0, at)).map(([, { id }]) => id));
  rows.clear();
  container.replaceChildren(
    ...sectionsOf(list, imageAt)
      .filter(([, own]) => own.length > 0)
      .map(([heading, own]) => make('section', {}, make('h2', {}, heading), ...own.map(itemOf))),
  );
  const left = describeUndecided(list);
  status.className = '';
  status.value = left ? `To decide: ${left}` : 'All decided. Finish, and sync.';
  const open = [...rows].filter(([, { isOpen }]) => isOpen);
  focus((open.find(([, { id }]) => ahead.has(id)) ?? open[0])?.[0] ?? finish);
}

/** A key that is pressed during the save is ignored, since it would act on a row that was not seen. */
function decide(steps: ReviewAction[]): void {
  if (isBusy) return;
  isBusy = true;
  status.value = 'Saving…';
  ask('/decide', steps)
    .then(async (response) => draw((await response.json()) as ReviewList))
    .catch(showFault)
    .finally(() => (isBusy = false));
}

function keepRest(from: Element): void {
  const all = [...(from.parentElement?.children ?? [])];
  const rest = all.slice(all.indexOf(from)).flatMap((item) => rows.get(item) ?? []);
  decide(
    rest.flatMap(({ isOpen, choices: [keep] }, at) =>
      keep && (isOpen || at === 0) ? keep.step : [],
    ),
  );
}

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const item = current();
  // Caps Lock must not turn a slip into a deletion.
  const key = event.key.length > 1 || event.shiftKey ? event.key : event.key.toLowerCase();
  const way = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[key];
  const choice = item && rows.get(item)?.choices.find((one) => one.key === key);
  if (way) {
    const items = [...rows.keys()];
    focus(item ? items[items.indexOf(item) + way] : items.at(way > 0 ? 0 : -1));
  } else if (event.repeat) return;
  else if (choice) decide([choice.step]);
  else if (key === 'A' && item) keepRest(item);
  else return;
  event.preventDefault();
});

finish.onclick = () =>
  ask('/finish', {}).then(() => {
    rows.clear();
    container.replaceChildren();
    finish.remove();
    status.value = 'Finished. You can close this tab.';
  }, showFault);

ask('/list')
  .then(async (response) => draw((await response.json()) as ReviewList))
  .catch(showFault);
