// Finds the values that stand with a secret's name.
import { MARKER_START } from '../marker.ts';
import { matchAt, type Finding } from '../spans.ts';
import { assigned, isAssigned } from './assignments.ts';
import { keyCalled, NAME_HINT, secretNamed } from './names.ts';
import { itemsAfter, neighbourOf } from './neighbours.ts';

const HINTS = new RegExp(NAME_HINT.source, 'gi');
const NAME_START = /(?<=([\w-]{0,48}))/y;
const NAME_END = /[\w-]{0,40}/y;
/** What follows a test runner's `PASS`. */
const VERDICT = /:|[ \t]{1,8}\w/y;
const WORD_BEFORE = /(?<=([A-Za-z]{1,16})[ \xa0])/y;

function nameAround(text: string, hint: number, end: number): string {
  const start = hint - (matchAt(NAME_START, text, hint)?.[1]?.length ?? 0);
  // The letter of a spelled-out line break is no part of the name.
  const isEscaped = /^\\[nrt]/.test(text.slice(Math.max(start - 1, 0), hint));
  return text.slice(start + (isEscaped ? 1 : 0), end);
}

export function findNamedValues(text: string): Finding[] {
  const findings: Finding[] = [];
  let examined = 0;
  for (const { index } of text.matchAll(HINTS)) {
    if (index < examined) continue;
    const nameEnd = index + (matchAt(NAME_END, text, index)?.[0].length ?? 0);
    examined = nameEnd;
    const neighbour = neighbourOf(text, nameEnd);
    if (!neighbour && !isAssigned(text, nameEnd)) continue;

    const name = nameAround(text, index, nameEnd);
    // A marker's kind names what was there, and not what follows.
    if (text.endsWith(MARKER_START, nameEnd - name.length)) continue;
    if (name === 'PASS' && matchAt(VERDICT, text, nameEnd)) continue;
    const named = secretNamed(name);
    const wordBefore = neighbour && /^key$/i.test(name) && matchAt(WORD_BEFORE, text, index)?.[1];
    const secret = wordBefore ? keyCalled(wordBefore) : named;
    if (!secret) continue;

    const found = named ? assigned(text, name, nameEnd, named) : { values: [], examined };
    const { values } = found;
    const isOnlyValue = neighbour && values.length === 0;
    if (isOnlyValue && secret.accepts(text.slice(neighbour.start, neighbour.end)))
      values.push(neighbour);
    const last = values.at(-1);
    const spans = last && /s$/i.test(name) ? values.concat(itemsAfter(text, last)) : values;
    for (const span of spans) findings.push({ ...span, kind: secret.kind });
    examined = Math.max(examined, found.examined, spans.at(-1)?.end ?? 0);
  }
  return findings;
}
