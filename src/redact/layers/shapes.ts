// Secrets known by their shape, or by the syntax around them.
import { PRIVATE_KEY } from '../marker.ts';
import { startsWord, type Finding } from '../spans.ts';
import {
  hasLettersAndDigits,
  isGenerated,
  isPlaceholder,
  looksLikeToken,
  looksRandom,
} from '../values.ts';
import { isPassword } from './names.ts';

interface Shape {
  kind: string;
  /**
   * Global, and ends with the secret, which is its only group. For speed it starts with a literal,
   * and its repetitions are bounded, or a long line would exhaust time or the regex stack.
   */
  pattern: RegExp;
  /** The pattern needs one of these, which start with a rare character and so are quick to find. */
  hints?: string[];
  accepts?: (secret: string) => boolean;
  /** Set where the pattern's start also turns up by chance inside base64. */
  mustStartWord?: boolean;
}

const decode = (base64: string) => Buffer.from(base64.slice(0, 400), 'base64').toString('latin1');
const isReal = (secret: string) => !isPlaceholder(secret);
const isToken = (secret: string) => isReal(secret) && looksLikeToken(secret);
const isMixedPassword = (secret: string) => hasLettersAndDigits(secret) && isPassword(secret);

export function holdsSessionCookie(cookies: string): boolean {
  return cookies.split(/[=; ]/).some((part) => part.length >= 16 && isToken(part));
}

const SHAPES: Shape[] = [
  {
    kind: 'jwt',
    hints: ['yJ'],
    pattern: /(eyJ[\w-]{8,32000}(?:\.[\w-]*){0,4})/g,
    accepts: (secret) => /\.[\w-]{8}/.test(secret) && /"(?:alg|typ|kid)"/.test(decode(secret)),
  },
  {
    kind: 'aws-key',
    hints: ['KIA', 'SIA'],
    pattern: /(A[KS]IA[A-Z\d]{16})(?![A-Za-z\d+])/g,
    accepts: isReal,
    mustStartWord: true,
  },
  {
    kind: PRIVATE_KEY,
    hints: ['LS0t'],
    pattern: /(LS0tLS1CRUdJTi[A-Za-z\d+/]{40,32000}={0,2})/g,
    accepts: (secret) => decode(secret).includes('PRIVATE KEY'),
  },
  {
    kind: 'webhook',
    pattern: /hooks\.slack\.com\\?\/(?:services|workflows|triggers)\\?\/((?:\\?\/|\w){12,200})/gi,
    accepts: isReal,
  },
  {
    kind: 'webhook',
    pattern: /\.com\/api\/webhooks\/\d{1,24}\/([\w-]{20,32000})/g,
    accepts: isReal,
  },
  { kind: 'telegram-token', hints: ['AA'], pattern: /:(?<=\d{8}:)(AA[\w-]{33})(?![\w-])/g },
  {
    kind: 'url-password',
    pattern: /:\\?\/\\?\/[^\0\s:/"'`]{0,256}:([^\0\s/"`]{1,256})(?=@[\w[$])/g,
    accepts: (secret) => isPassword(secret) && !/^\d+[?#,]/.test(secret),
  },
  {
    // Go's MySQL driver takes an address with no scheme.
    kind: 'url-password',
    hints: ['@tcp(', '@unix('],
    pattern: /:(?<=\w:)([^\0\s:"'`]{1,256})(?=@(?:tcp|unix)\()/g,
    accepts: isPassword,
  },
  {
    kind: 'token',
    pattern: /:\/\/([\w-]{20,256})(?=(?::(?:x-oauth-basic)?)?@\w)/g,
    accepts: (secret) => isReal(secret) && looksRandom(secret),
  },
  {
    kind: 'bearer-token',
    pattern: /bearer(?: {1,4}|%20)([\w.~+/-]{8,32000}=*)/gi,
    accepts: isToken,
  },
  {
    kind: 'token',
    hints: ['zat', 'ZAT'],
    pattern:
      /authorization[\\"']{0,4} ?[:=,] ?[\\"']{0,4}(?!bearer)[a-z-]{3,12} ([\w.~+/-]{8,32000}=*)/gi,
    accepts: (secret) => isToken(secret) || /^[ -~]+:[ -~]+$/.test(decode(secret)),
  },
  {
    kind: 'cookie',
    hints: ['kie', 'KIE'],
    pattern: /cookie[\\"']{0,4}: ?[\\"']{0,4}([\w.-]{1,64}=[^\0\r\n"'`\\]{16,32000})/gi,
    accepts: holdsSessionCookie,
  },
  {
    kind: 'signature',
    pattern: /=(?<=[?&;-](?:sig|[Ss]ignature)=)([\w%+/-]{32,32000}=*)/g,
    accepts: isToken,
  },
  {
    kind: 'api-key',
    hints: ['?key=', '&key='],
    pattern: /=(?<=[?&]key=)([\w-]{24,256})(?![\w/.%-])/g,
    accepts: isGenerated,
  },
  {
    kind: 'password',
    hints: ['Secure'],
    pattern: /SecureString (?<=To-SecureString )(?:-String )?["']([^\0\n"'`\\]{1,200})/g,
    accepts: isMixedPassword,
  },
  {
    kind: 'password',
    hints: ["BY '", "by '", "WORD '", "word '"],
    pattern:
      / '(?<=(?:IDENTIFIED BY|identified by|PASSWORD|with password) ')([^\0\n']{1,200})(?=')/g,
    accepts: isPassword,
  },
  {
    kind: 'password',
    pattern:
      /password(?: is:?|(?<=login \S{1,99}\s{1,9}password)) ["'`]?([^\0\s"'`\\]{5,199}[^\0\s"'`\\.,])/gi,
    accepts: isMixedPassword,
  },
];

export function findShapes(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const { kind, pattern, hints, accepts, mustStartWord } of SHAPES) {
    if (hints?.some((hint) => text.includes(hint)) === false) continue;
    for (const { 0: match, 1: secret = '', index } of text.matchAll(pattern)) {
      if (accepts?.(secret) === false || (mustStartWord && !startsWord(text, index))) continue;
      const end = index + match.length;
      findings.push({ kind, start: end - secret.length, end });
    }
  }
  return findings;
}
