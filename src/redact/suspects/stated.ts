// Passwords that look like nothing in particular, and are known only because the text says so.
import { isPassword } from '../layers/names.ts';
import { matchAt } from '../spans.ts';
import type { Cue } from './context.ts';
import { BLANK, type Suspect } from './suspect.ts';

const OWNER = String.raw`(?: (?:for|on|of|für|pour|de|del|do|da|от|для)(?: [^\s.,]{1,20}){1,3}?)?`;
const VERB = String.raw`(?:is|was|(?:(?:is |was )?(?:set|reset|changed) )?to|should be|ist|lautet|est|es|é|è|är|er)(?: now| still| just)?:?`;
/** What leads from the word to its value in prose: `is`, `for the router is`, a colon. */
const SAYS = String.raw`(?:${OWNER}(?: ${VERB} |\*{0,2} ?[:：]\*{0,2} ?| [—–] )| ?[是为為は] ?|[는은] )`;
const ASSIGNS = String.raw`["']?(?: ?= ?|: ?|>)`;
const WORD = String.raw`[A-Za-zÀ-ɏа-яА-Я\d]{6,40}`;
/** What ends a clause, so that `is wrong because` and `: string;` are passed over. */
const END = String.raw`(?=[.,!]?(?:[ \t]{0,8}(?:$|[\r\n])|[\u3000-\u9fff\uff00-\uffef])|[.,] | \(| [—–-]| (?:but|and|if|so) )`;
const LINE_END = String.raw`(?=["'<&]|[ \t]{0,8}(?:$|[\r\n]))`;
const IN_QUOTES = String.raw`(?:["'“「\x60]|« ?)([^\n"'”»」\x60]{5,63}[^\s"'”»」\x60])(?=["'”」\x60]| ?»)`;
const LAST_ARGUMENT = String.raw`["']([^\s"']{6,64})(?=["'][)}])`;

interface Statement {
  /** The credential's word, where its topic alone is not enough. */
  word?: RegExp;
  topics: Cue['topic'][];
  /** Tried after that word. It ends with the value, which is its only group. */
  pattern: RegExp;
}

function statement(topics: Cue['topic'][], source: string, word?: RegExp): Statement {
  return { topics, pattern: new RegExp(source, 'y'), ...(word && { word }) };
}

const STATEMENTS = [
  statement(['password'], String.raw`(?:${SAYS}|${ASSIGNS}| | [\w-]{1,30} (?="))${IN_QUOTES}`),
  statement(['password'], String.raw`${SAYS}(?:[\w.@-]{2,30} ?/ ?)?(${WORD})${END}`),
  statement(['password'], String.raw`(?:=|: |>)(${WORD})${LINE_END}`),
  // nmcli … password bluebird. After an article, the next word is prose.
  statement(
    ['password'],
    String.raw`(?<!(?:\b(?:[Tt]he|[Aa]|your|my|new|and|or|for|of|to)|[/#*]) \w{2,10})(?: = | )(${WORD})(?=[ \t]{0,8}(?:$|[\r\n])| [(#-])`,
  ),
  // username ava password tangerine, and -u ava -p tangerine
  statement(
    ['password', 'login'],
    String.raw`(?<=(?:user(?:name)?|login|-u|-U):? \S{1,40},? \S{2,10}) (${WORD})(?!\S)`,
    /^(?:pass|pw|-p)/i,
  ),
  statement(['login'], String.raw` (${WORD})(?!\S)`, /^-P$/),
  // login("ada", "…"), and a test that types into a field.
  statement(
    ['password', 'login'],
    String.raw`\w{0,12}(?: ?= ?)?[({]{1,2}["'][^\s"']{1,40}["'][,:] ?${LAST_ARGUMENT}`,
  ),
  statement(['password'], String.raw`[\]"')]{1,4}(?:, ?|\.\w{4,9}\()${LAST_ARGUMENT}`),
  statement(
    ['password'],
    String.raw`(?:${SAYS}|${ASSIGNS})((?:[a-z]{2,12} ){2,7}[a-z]{2,12})${LINE_END}`,
    /phrase/i,
  ),
  // A PIN or a code.
  statement(
    ['password', 'key'],
    String.raw`(?:${SAYS}|${ASSIGNS}["']?| code:? | )(\d{4,12}|\d{3,4}(?:[ -]\d{3,4}){1,3})(?![\w-]|[.,:]\d)`,
    /^(?!key$|token$)/i,
  ),
  // A wallet's seed.
  statement(
    ['password', 'key'],
    String.raw`[^\n]{0,30}?[:="'] ?\n?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})${LINE_END}`,
  ),
  // An app password, or a seed for one-time codes.
  statement(
    ['password', 'key'],
    String.raw`[^\n]{0,40}?[ "'=]((?:[a-z\d]{4} ){3,7}[a-z\d]{4}|(?:[A-Z\d]{4} ){3,7}[A-Z\d]{4})(?![\w-]| [a-z]{1,3} )`,
  ),
];

/** `use moonlight as the password`, the one order in which the value comes first. */
const VALUE_FIRST = new RegExp(String.raw`(?<=\s(${WORD})( (?:as|is) (?:the|my|your|its) ))`, 'y');

/** What is said of a password, and the types that one has in code. */
const DESCRIPTION =
  /^[a-z]{3,}(?:ed|able|ible|tion|rect|sent)$|pass|^(?:invalid|unknown|missing|secure|strong|SecretStr|please|something|nothing|always|already|really|needed|manager|policy|fields?|length|strength|recovery|hashing|prompt|change|storage|whatever)$/i;

/** In English, "pass" is mostly a verb or a verdict, but not at the end of a variable's name. */
function isVerdict(text: string, { start, end }: Cue): boolean {
  return (
    /^pass$/i.test(text.slice(start, end)) &&
    text[start - 1] !== '_' &&
    !/^(?:=| ["'])/.test(text.slice(end, end + 2))
  );
}

export function findStated(text: string, cues: Cue[]): Suspect[] {
  const suspects: Suspect[] = [];
  const note = (value: string | undefined, end: number) => {
    if (!value || !isPassword(value) || DESCRIPTION.test(value) || value.includes(BLANK)) return;
    suspects.push({ kind: 'password', score: 55, start: end - value.length, end });
  };
  for (const cue of cues) {
    if (isVerdict(text, cue)) continue;
    const said = text.slice(cue.start, cue.end);
    for (const { topics, word, pattern } of STATEMENTS) {
      if (!topics.includes(cue.topic) || word?.test(said) === false) continue;
      const [whole = '', value] = matchAt(pattern, text, cue.end) ?? [];
      note(value, cue.end + whole.length);
    }
    if (cue.topic !== 'password') continue;
    const [, value, between = ''] = matchAt(VALUE_FIRST, text, cue.start) ?? [];
    note(value, cue.start - between.length);
  }
  return suspects;
}
