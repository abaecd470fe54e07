import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesBelow } from '../../src/util/files.ts';

const ORIGIN = 'http://site.invalid';

/** Text between tags has no `<`, so only real tags match. */
function attributesIn(html, names) {
  const attribute = new RegExp(`\\s(?:${names})="([^"]*)"`, 'g');
  return [...html.matchAll(/<[a-z](?:"[^"]*"|[^">])*>/g)].flatMap(([tag]) =>
    [...tag.matchAll(attribute)].map(([, value]) => value.replace(/&(?:amp|#38|#x26);/g, '&')),
  );
}

/** Follows every link and anchor of a built site: in pages, in lists' rows and in llms.txt. */
export function checkLinks(dist, base = '/') {
  const files = new Set(filesBelow(dist));
  const [ids, links] = [new Map(), []];
  for (const file of files) {
    const read = () => readFileSync(join(dist, file), 'utf8');
    let found = [];
    if (file.endsWith('.html')) {
      const html = read();
      ids.set(file, new Set(attributesIn(html, 'id')));
      found = attributesIn(html, 'href|src|action|data-rows|data-file|data-link');
    } else if (file.endsWith('~rows.json')) {
      found = JSON.parse(read()).map(({ href }) => base + href.slice(1));
    } else if (file === 'llms.txt') {
      found = [...read().matchAll(/(?<!\\)\]\(([^)]+)\)/g)].map(([, address]) => address);
    }
    for (const address of found)
      links.push({
        file,
        address,
        url: new URL(address, ORIGIN + base + file.split('/').map(encodeURIComponent).join('/')),
      });
  }

  const inside = links.filter(({ url }) => url.origin === ORIGIN);
  const broken = inside.filter(({ url }) => {
    const target = decodeURIComponent(url.pathname.slice(base.length)).replace(
      /(?<=^|\/)$/,
      'index.html',
    );
    if (!url.pathname.startsWith(base) || !files.has(target)) return true;
    return url.hash !== '' && !ids.get(target)?.has(decodeURIComponent(url.hash.slice(1)));
  });
  return {
    checked: inside.length,
    broken: broken.map(({ file, address }) => `${file}: ${address}`),
  };
}
