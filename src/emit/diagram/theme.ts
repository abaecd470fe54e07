// Mermaid paints with short custom properties, and declares their light and dark values in a
// <style> element. Pages forbid those, so the two sets are folded into one style attribute.
import { isInertValue } from './markup.ts';

type Declarations = Map<string, string>;

/** Mermaid's theme variables that take the site's colours. The rest keep Mermaid's. */
const SITE_TOKENS = new Map(
  Object.entries({
    '--font-ui': ['fontFamily'],
    '--paper': [
      'background',
      'edgeLabelBackground',
      'flowchartEdgeLabelBackground',
      'clusterBkg',
      'sequenceNumberColor',
    ],
    '--paper-raised': ['mainBkg'],
    '--ink': ['nodeTextColor', 'textColor'],
    '--ink-soft': ['lineColor', 'nodeBorder', 'flowchartEdgeLabelColor'],
    '--rule': ['clusterBorder'],
  }).flatMap(([token, names]) => names.map((name) => [name, `var(${token})`] as const)),
);

function readDeclarations(css: string): Declarations {
  const pairs = [...css.matchAll(/(--_\w+):((?:&quot;|[^;{}])+)/g)];
  return new Map(pairs.map(([, name = '', value = '']) => [name, value]));
}

/** Splits `var(--mermaid-NAME,FALLBACK)`. */
function readSetting(value: string): { name: string; fallback: string } {
  const [, name = '', fallback = value] = /^var\(--mermaid-([\w-]+),(.*)\)$/.exec(value) ?? [];
  return { name, fallback };
}

function merge(light: string | undefined, dark: string | undefined): string {
  const onLight = readSetting(light ?? dark ?? '');
  const onDark = readSetting(dark ?? light ?? '');
  const token = SITE_TOKENS.get(onLight.name);
  if (token) return token;
  const isColour = !/^[\d.]|^none$/.test(onLight.fallback);
  return isColour && onLight.fallback !== onDark.fallback
    ? `light-dark(${onLight.fallback},${onDark.fallback})`
    : onLight.fallback;
}

function referencesIn(text: string): string[] {
  return text.match(/--_\w+/g) ?? [];
}

/** Declares the properties that `markup` uses, so that they follow the page's colour scheme. */
export function themeDeclarations(rootStyle: string, sheet: string, markup: string): string[] {
  const [lightRule = '', darkRule = ''] = sheet.split('@media');
  const light = readDeclarations(`${rootStyle};${lightRule}`);
  const dark = readDeclarations(darkRule);

  const declarations: string[] = [];
  const wanted = new Set(referencesIn(markup));
  for (const name of wanted) {
    const value = merge(light.get(name), dark.get(name));
    if (value === '' || !isInertValue(value)) continue;
    declarations.push(`${name}:${value}`);
    for (const reference of referencesIn(value)) wanted.add(reference);
  }
  return declarations;
}
