// Makes the site's accent tokens from a team's colour, for both themes.
import { clampChroma, formatHex, oklch, parse, wcagContrast, type Oklch } from 'culori';

/** WCAG's level AA for text. */
const LEAST_CONTRAST = 4.5;

/** `tint` is the lightness of `--accent-soft`. `step` leads away from it. */
const LIGHT = { tint: 0.93, step: -0.005 };
const DARK = { tint: 0.3, step: 0.005 };

const MOST_TINT_CHROMA = 0.03;

const hexOf = (colour: Oklch) => formatHex(clampChroma(colour, 'oklch'));

/** Contrast is checked against the tint alone, since no other background is nearer in lightness. */
function tokens(colour: Oklch, { tint, step }: typeof LIGHT): string {
  const soft = hexOf({ ...colour, l: tint, c: Math.min(colour.c, MOST_TINT_CHROMA) });
  let { l } = colour;
  while (wcagContrast(hexOf({ ...colour, l }), soft) < LEAST_CONTRAST) l += step;
  return `:root{--accent:${hexOf({ ...colour, l })};--accent-soft:${soft}}`;
}

/** Keeps the colour's hue, and changes its lightness as little as it can. Undefined if it is no colour. */
export function accentCss(accent: string): string | undefined {
  const given = oklch(parse(accent.toLowerCase()));
  if (!given) return undefined;
  // CSS allows `none` for a channel, and values that no screen can show.
  const colour = oklch(hexOf(given));
  if (!colour) return undefined;
  return `${tokens(colour, LIGHT)}\n@media screen and (prefers-color-scheme:dark){${tokens(colour, DARK)}}\n`;
}
