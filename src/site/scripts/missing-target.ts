import { make } from './dom.ts';

/** Says that the address names a message or a version that is not there. `false` takes that back. */
export function tellIfMissing(what: 'message' | 'version' | false): void {
  document.querySelector('.missing-target')?.remove();
  if (!what) return;
  const words = `The ${what} that this link names is not here. The link may be incomplete, or newer than this page.`;
  const line = make('p', { className: 'empty missing-target', role: 'alert' }, words);
  document.querySelector('.heading')?.prepend(line);
  line.scrollIntoView({ block: 'nearest' });
}
