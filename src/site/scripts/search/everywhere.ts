// The keys that open search, and the marking of a hit's words. Every page loads this: keep it tiny.
import { routes } from '../../../model/routes.ts';
import { MARK_PARAMETER } from '../../../search/entry.ts';
import { linkTo, onKey } from '../dom.ts';

function openSearch(): void {
  const field = document.querySelector<HTMLInputElement>('archive-search input');
  field?.focus();
  field?.select();
  if (!field) location.assign(linkTo(routes.search));
}

onKey('/', openSearch);
document.addEventListener('keydown', (event) => {
  if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  openSearch();
});

const typed = new URLSearchParams(location.search).get(MARK_PARAMETER);
// By the time the page has loaded, its own scripts have unfolded the message.
if (typed) addEventListener('load', () => void import('./mark.ts').then(({ mark }) => mark(typed)));
