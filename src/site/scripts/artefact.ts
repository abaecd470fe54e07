import './copy.ts';
import { tellIfMissing } from './missing-target.ts';

/** A version's address shows what changed in it. */
function unfold(): void {
  const { hash } = location;
  // A heading whose id would look like a version's has `~` added.
  const isVersion = hash.startsWith('#v-') && !hash.endsWith('~');
  const version = isVersion ? document.getElementById(hash.slice(1)) : undefined;
  version?.closest('li')?.querySelector('details')?.setAttribute('open', '');
  tellIfMissing(version === null && 'version');
}

// A version's text is fetched when it is opened, since a page could not hold them all.
for (const fold of document.querySelectorAll('.whole-text')) {
  const show = async () => {
    const link = fold.querySelector('a');
    const response = link && (await fetch(link.href));
    if (response?.ok) link?.replaceWith(await response.text());
  };
  // After a failure the link is still there to try.
  fold.addEventListener('toggle', () => void show().catch(() => undefined));
}

addEventListener('hashchange', unfold);
unfold();
