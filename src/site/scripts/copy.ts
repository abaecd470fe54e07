import { make, tell } from './dom.ts';
import { markdownToCopy, withOrigin } from './markdown.ts';

async function writeClipboard(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // An archive on an intranet is often plain HTTP, where only the old way is allowed.
  document.addEventListener(
    'copy',
    (event) => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    },
    { once: true },
  );
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (!document.execCommand('copy')) throw new Error('The browser refused to copy.');
}

function copyOnClick(button: HTMLButtonElement, textOf: () => string | Promise<string>): void {
  button.addEventListener('click', () => {
    Promise.resolve(textOf())
      .then(writeClipboard)
      .then(
        () => tell(button, 'Copied'),
        () => tell(button, 'Could not copy'),
      );
  });
}

function textToCopy({ session, variant, handOff, link = '' }: DOMStringMap) {
  if (session) return markdownToCopy(session, variant);
  return handOff ? withOrigin(handOff) : new URL(link, location.href).href;
}

customElements.define(
  'copy-button',
  class extends HTMLElement {
    connectedCallback(): void {
      const button = this.querySelector('button');
      if (button) copyOnClick(button, () => textToCopy(this.dataset));
    }
  },
);

customElements.define(
  'code-block',
  class extends HTMLElement {
    connectedCallback(): void {
      const button = make('button', {}, 'Copy');
      copyOnClick(button, () => this.querySelector('pre')?.textContent ?? '');
      this.append(button);
    }
  },
);
