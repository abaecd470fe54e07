import { make, tell } from './dom.ts';
import { markdownToSave } from './markdown.ts';

function save(text: string, name: string): void {
  // With a type of text, a browser may add .txt to the name.
  const file = new Blob([text], { type: 'application/octet-stream' });
  make('a', { href: URL.createObjectURL(file), download: name }).click();
}

customElements.define(
  'download-link',
  class extends HTMLElement {
    connectedCallback(): void {
      const link = this.querySelector('a');
      const { session = '', variant } = this.dataset;
      link?.addEventListener('click', (event) => {
        event.preventDefault();
        // A locked site's script would save the file a second time.
        event.stopPropagation();
        markdownToSave(session, variant).then(
          (text) => save(text, link.download),
          () => tell(link, 'Could not download'),
        );
      });
    }
  },
);
