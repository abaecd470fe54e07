// The entry of Astro's bundle. One bundle serves every archive, under any base path.
import { App } from 'astro/app';
import { createApp } from 'astro/app/entrypoint';
import { localsOf, type PageInput } from './locals.ts';

const { manifest } = createApp();

export async function render(input: PageInput): Promise<Uint8Array> {
  const { base } = input.settings;
  // Astro links scripts and style sheets under the manifest's base. `false` turns streaming off.
  const app = new App({ ...manifest, base }, false);
  const request = new Request(`http://localhost${base}`);
  const response = await app.render(request, { locals: localsOf(input) });
  if (!response.ok) throw new Error(`Astro could not render ${input.page.route}.`);
  return new Uint8Array(await response.arrayBuffer());
}
