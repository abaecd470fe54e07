// A citation leaves a slot in its note: a number between two characters that Unicode reserves for a
// program's own use. What fills it is never part of the note's source, so it cannot become markup or code.
import type { Nodes } from 'hast';
import { readWikilink, type Citation } from '../../archive/notes/citation.ts';

export const SLOT = /\ufdd0(\d+)\ufdd1/g;

export function slot(index: number): string {
  return `\ufdd0${index}\ufdd1`;
}

/** Not `[[1]]`, `[[ -f x ]]`, `[[text]](address)` or a redaction in brackets. */
const WIKILINK =
  /\n|(?<!\\)(!?)\[\[(?![\s\d,]+\]|\s+[-!"$]|redacted:)((?:[^[\]\n]|\[[^[\]\n]{0,50}\](?!\](?!\]))){1,500})\]\](?!\()/g;

function slotsInProse(node: Nodes): number[] {
  if (node.type === 'text') return [...node.value.matchAll(SLOT)].map(([, index]) => Number(index));
  if (node.type === 'element' && ['pre', 'code', 'a'].includes(node.tagName)) return [];
  return 'children' in node ? node.children.flatMap(slotsInProse) : [];
}

/** Gives each wikilink a slot. Only a parser knows which are in code, so all are tried first. */
export function withSlots(
  body: string,
  parse: (source: string) => Nodes,
): { source: string; citations: Citation[] } {
  const replace = (isWanted: (place: number) => boolean) => {
    const citations: Citation[] = [];
    let [line, place] = [1, 0];
    const source = body
      .replace(/[\ufdd0\ufdd1]/g, '')
      .replace(WIKILINK, (typed, bang: string, inside: string) => {
        if (typed === '\n') line += 1;
        if (typed === '\n' || !isWanted(place++)) return typed;
        citations.push({ ...readWikilink(inside), typed, line, embedded: bang !== '' });
        return slot(citations.length - 1);
      });
    return { source, citations };
  };
  const trial = replace(() => true);
  if (trial.citations.length === 0) return trial;
  const inProse = new Set(slotsInProse(parse(trial.source)));
  return replace((place) => inProse.has(place));
}
