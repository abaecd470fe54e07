import './copy.ts';

/** A version's address shows what changed in it. */
function unfold(): void {
  const { hash } = location;
  if (hash.startsWith('#v-'))
    document
      .getElementById(hash.slice(1))
      ?.closest('li')
      ?.querySelector('details')
      ?.setAttribute('open', '');
}

addEventListener('hashchange', unfold);
unfold();
