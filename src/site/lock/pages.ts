// The lock's own pages: the form, the notices, and the frame of a file. None needs a sealed file's styles.
import { OPEN_FILES } from '../../model/lock.ts';

export const NOTICES = {
  wrong: 'That is not the passphrase. Check it, and try again.',
  changed: 'The passphrase has changed. Ask your team for the new one.',
  locked: 'The archive is locked again. Reload the page to unlock it.',
  damaged:
    'A file of this archive failed its check, so it is not shown. If the site is being deployed, try again in a minute. Otherwise the file was damaged or tampered with: tell whoever publishes it.',
  updated:
    'The archive has been deployed again, or is being deployed. Reload the page, now or in a minute.',
  unreachable: 'The archive could not be fetched. Check the connection, and reload the page.',
  insecure:
    'A locked archive opens only over HTTPS. Change http:// to https:// in the address, or ask whoever publishes it.',
  unsupported:
    'This browser does not run service workers here, and a locked archive needs one. Leave private browsing, allow this site to store data, or use a current Chrome, Firefox or Safari.',
  bypassed:
    'The passphrase is right, but the browser is bypassing the service worker that opens the pages. Close the developer tools, or open this address in a new tab.',
};

export type Notice = keyof typeof NOTICES;

const STYLE = `
:root { color-scheme: light dark; --paper: #fbf9f5; --ink: #24211d; --soft: #655e54; --accent: #9c421d; }
@media (prefers-color-scheme: dark) { :root { --paper: #1a1917; --ink: #e7e2d8; --soft: #aaa295; --accent: #eba37a; } }
body { margin: 0; background: var(--paper); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; }
main { max-width: 24rem; margin: 18vh auto 0; padding: 0 1rem; }
main:has([data-lock]) { max-width: none; margin: 1rem 0; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; }
img { display: block; max-width: 100%; margin-top: 1rem; }
h1 { font: 600 1.6rem Georgia, serif; }
label { display: block; margin: 1rem 0; }
[type=password], button { box-sizing: border-box; padding: 0.5rem 0.8rem; border: 1px solid var(--soft); border-radius: 0.3rem; font: inherit; }
[type=password] { width: 100%; margin-top: 0.25rem; background: none; color: inherit; }
button { border-color: var(--accent); background: var(--accent); color: var(--paper); cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
a, [role=alert] { color: var(--accent); }`;

const POLICY =
  "default-src 'none'; script-src 'self'; worker-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'";

/** `base` needs no escaping, since it holds only letters, digits and a few harmless signs. */
function page(base: string, title: string, body: string): string {
  return `<!doctype html>
<html lang="en" data-base="${base}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${body}
</main>
</html>
`;
}

/** The hidden name lets a password manager tell two archives on one host apart. */
export function formPage(base: string): string {
  return page(
    base,
    'This archive is locked',
    `<form method="post">
<input name="username" autocomplete="username" value="Archive at ${base}" hidden>
<label>Passphrase <input name="password" type="password" autocomplete="current-password" required autofocus></label>
<label><input name="remember" type="checkbox"> Remember on this device</label>
<button>Unlock</button>
</form>
<p role="alert"></p>
<noscript><p>A locked archive needs JavaScript to open.</p></noscript>
<script src="${base}${OPEN_FILES.form}"></script>`,
  );
}

export function noticePage(base: string, notice: Notice): string {
  const body = `<p role="alert">${NOTICES[notice]}</p>\n<p><a href="${base}">Go to the home page</a></p>`;
  return page(base, 'This page cannot be shown', body);
}

const escape = (text: string) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function filePage(base: string, content: string): string {
  const script = `<script defer src="${base}${OPEN_FILES.reader}"></script>`;
  return page(base, 'A file of the archive', `<button data-lock>Lock</button>${content}${script}`);
}

/** HTML drops a line break that directly follows the tag. */
export const textPage = (base: string, text: string) =>
  filePage(base, `<pre>\n${escape(text)}</pre>`);

export const picturePage = (base: string, path: string) =>
  filePage(base, `<img src="${escape(base + path)}" alt="The picture at this address">`);
