import { onKey } from './dom.ts';

customElements.define(
  'key-help',
  class extends HTMLElement {
    connectedCallback(): void {
      const dialog = this.querySelector('dialog');
      const toggle = () => (dialog?.open ? dialog.close() : dialog?.showModal());
      this.querySelector('button')?.addEventListener('click', toggle);
      onKey('?', toggle);
    }
  },
);
