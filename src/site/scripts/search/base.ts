/** The path that the site is served under. */
export const base = document.documentElement.dataset.base ?? '/';
