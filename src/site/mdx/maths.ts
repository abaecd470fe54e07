const LONGEST_FORMULA = 10_000;

/** A macro that doubles its argument and calls itself would use up the build's memory. */
const DEFINES_MACRO = /\\(?:[gex]?def|(?:future)?let|(?:re)?newcommand|providecommand)(?![A-Za-z])/;

/** A label would put an id of the author's on the page, and a reference needs a script. */
const MACROS = {
  '\\label': '\\@firstoftwo{}{#1}',
  '\\ref': '\\text{#1}',
  '\\eqref': '\\text{(#1)}',
};

/** TeX as MathML, with its source as an annotation. Undefined if it cannot be read. */
export async function mathsHtml(tex: string, isDisplay: boolean): Promise<string | undefined> {
  if (tex.trim() === '' || tex.length > LONGEST_FORMULA || DEFINES_MACRO.test(tex))
    return undefined;
  // Most builds have no maths, and never load this.
  const { default: temml } = await import('temml');
  try {
    const mathml = temml.renderToString(tex, {
      displayMode: isDisplay,
      annotate: true,
      throwOnError: true,
      maxSize: [20, 200],
      // Temml writes to this object, as for `\tag`.
      macros: { ...MACROS },
    });
    // A wide formula scrolls, and so has to be reachable by keyboard.
    return isDisplay ? `<span class="maths" tabindex="0">${mathml}</span>` : mathml;
  } catch {
    return undefined;
  }
}
