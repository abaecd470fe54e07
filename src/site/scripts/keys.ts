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
