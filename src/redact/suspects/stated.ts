// Passwords that look like nothing in particular, and are known only because the text says so.
import { isPassword } from '../layers/names.ts';
import { matchAt } from '../spans.ts';
import type { Cue } from './context.ts';
import type { Suspect } from './suspect.ts';

const VERB = String.raw`(?:is|was|to|ist|lautet|est|es|é|è|är|er)(?: now| still)?:?`;
/** What leads from the word to its value: `is`, `for the router is`, a colon, and their like. */
const LEAD = String.raw`(?:(?: (?:for|on|of|für|pour|de|del|do|da|от|для)(?: [^\s.,]{1,20}){1,3}?)?(?: ${VERB} |\*{0,2} ?[:：]\*{0,2} ?| [—–] )| ?[是为為は] ?|[는은] )`;
/** What ends a sentence, so that `is wrong because` and `: string;` are passed over. */
const END = String.raw`(?=[.,!]?(?:[ \t]{0,8}(?:$|[\r\n])|[\u3000-\u9fff\uff00-\uffef])|[.,] | \(| [—–-] )`;

/** Each ends with the value, which is its only group. */
const STATEMENTS: { topics: Cue['topic'][]; pattern: RegExp }[] = [
  {
    topics: ['password'],
    pattern: new RegExp(
      String.raw`(?:${LEAD}| ?= ?| | [\w-]{1,30} (?="))(?:["'“「\x60]|« ?)([^\n"'”»」\x60]{5,63}[^\s"'”»」\x60])(?=["'”」\x60]| ?»)`,
      'y',
    ),
  },
  {
    topics: ['password'],
    pattern: new RegExp(
      String.raw`${LEAD}(?:[\w.@-]{2,30} ?\/ ?)?([A-Za-zÀ-ɏа-яА-Я\d]{6,40})${END}`,
      'y',
    ),
  },
  // A PIN.
  {
    topics: ['password', 'key'],
    pattern: new RegExp(
      String.raw`(?:${LEAD}|["']? ?[=:] ?["']?| code:? | )(\d{4,12})(?![\w-]|[.,:]\d)`,
      'y',
    ),
  },
  // A wallet's seed.
  {
    topics: ['password', 'key'],
    pattern: /[^\n]{0,30}?[:="'] ?\n?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?=["'\r\n]|$)/y,
  },
  // An app password, or a seed for one-time codes.
  {
    topics: ['password', 'key'],
    pattern:
      /[^\n]{0,40}?[ "'=]((?:[a-z\d]{4} ){3,7}[a-z\d]{4}|(?:[A-Z\d]{4} ){3,7}[A-Z\d]{4})(?![\w-]| [a-z]{1,3} )/y,
  },
];

/** What is said of a password, and the types that one has in code. */
const DESCRIPTION =
  /^[a-z]+(?:ed|ing|able|ible|ly|tion|ect|ent|al)$|pass|^(?:invalid|unknown|secure|strong|correct|String|SecretStr|weaker|please|something|\d{1,3})$/i;

export function findStated(text: string, cues: Cue[]): Suspect[] {
  const suspects: Suspect[] = [];
  for (const cue of cues) {
    const word = text.slice(cue.start, cue.end);
    // In English, "pass" is mostly a verb or a verdict.
    if (/^pass$/i.test(word)) continue;
    // A number after `key` or `tokens` is an index or a count.
    if (/^(?:key|token)$/i.test(word) && /^.{0,4}\d/.test(text.slice(cue.end, cue.end + 5)))
      continue;
    for (const { topics, pattern } of STATEMENTS) {
      const [whole, value] = (topics.includes(cue.topic) && matchAt(pattern, text, cue.end)) || [];
      if (!whole || !value || !isPassword(value) || value.includes('\ufffc')) continue;
      if (!/\d| /.test(value) && DESCRIPTION.test(value)) continue;
      const end = cue.end + whole.length;
      suspects.push({ kind: 'password', score: 55, start: end - value.length, end });
    }
  }
  return suspects;
}
