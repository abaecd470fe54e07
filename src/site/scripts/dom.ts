import { withBase } from '../../model/routes.ts';

/** Strings become text nodes, so nothing that is passed here is ever read as HTML. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Acts on a plain key press, unless the reader is typing. */
export function onKey(key: string, act: () => void): void {
  document.addEventListener('keydown', (event) => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    const field = 'input:not([type=radio], [type=checkbox]), textarea, select';
    if (event.target instanceof Element && event.target.closest(field)) return;
    event.preventDefault();
    act();
  });
}

/** A route as the address that a link needs. */
export function linkTo(route: string): string {
  return withBase(document.documentElement.dataset.base ?? '/', route);
}

const FEEDBACK_MILLISECONDS = 1600;

/** Shows what came of a click for a moment, in place of the control's label. */
export function tell(control: HTMLElement, outcome: string): void {
  const label = (control.dataset.label ??= control.textContent);
  control.ariaLive = 'polite';
  control.textContent = outcome;
  setTimeout(() => (control.textContent = label), FEEDBACK_MILLISECONDS);
}
