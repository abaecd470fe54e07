// The entry of Astro's bundle. One bundle serves every archive, under any base path.
import { App } from 'astro/app';
import { createApp } from 'astro/app/entrypoint';
import {
  localsOf,
  standaloneLocals,
  type PageInput,
  type PageLocals,
  type StandaloneInput,
} from './locals.ts';

const { manifest } = createApp();

async function renderAt(base: string, path: string, locals: PageLocals): Promise<Uint8Array> {
  // Astro links scripts and style sheets under the manifest's base. `false` turns streaming off.
  const app = new App({ ...manifest, base }, false);
  const response = await app.render(new Request(`http://localhost${base}${path}`), { locals });
  if (!response.ok) throw new Error(`Astro could not render ${path || locals.page.route}.`);
  return new Uint8Array(await response.arrayBuffer());
}

export function render(input: PageInput): Promise<Uint8Array> {
  return renderAt(input.settings.base, '', localsOf(input));
}

export function renderStandalone(input: StandaloneInput): Promise<Uint8Array> {
  return renderAt('/', '~standalone', standaloneLocals(input));
}
