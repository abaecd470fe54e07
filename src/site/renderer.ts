// The entry of Astro's bundle. It holds nothing of any archive, so one bundle serves them all.
import { createApp } from 'astro/app/entrypoint';
import { useManifest } from './data.ts';
import type { Renderer } from './manifest.ts';

const app = createApp({ streaming: false });

export const render: Renderer['render'] = async (page, manifest) => {
  useManifest(manifest);
  const request = new Request(`http://localhost${manifest.settings.base}`);
  const response = await app.render(request, { locals: { page } });
  if (!response.ok) throw new Error(`Astro could not render ${page.route}.`);
  return new Uint8Array(await response.arrayBuffer());
};
