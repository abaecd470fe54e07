import { make } from './dom.ts';

const FEEDBACK_MILLISECONDS = 1600;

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
  const label = button.textContent;
  const tell = (outcome: string) => {
    button.textContent = outcome;
    setTimeout(() => (button.textContent = label), FEEDBACK_MILLISECONDS);
  };
  button.addEventListener('click', () => {
    button.ariaLive = 'polite';
    Promise.resolve(textOf())
      .then(writeClipboard)
      .then(
        () => tell('Copied'),
        () => tell('Could not copy'),
      );
  });
}

async function fetchText(address: string): Promise<string> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.text();
}

customElements.define(
  'copy-button',
  class extends HTMLElement {
    connectedCallback(): void {
      const button = this.querySelector('button');
      const { file, link = '' } = this.dataset;
      if (button)
        copyOnClick(button, () => (file ? fetchText(file) : new URL(link, location.href).href));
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
