import { matchAt, type Finding } from '../spans.ts';

/** Starts at the @, which is quick to find, and looks back from there. */
const ADDRESS =
  /(?<=([\p{L}\p{N}_.+-]{1,64}))@((?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![\w(-])/uy;
const ESCAPE = /(?<=\\)(?:[nrt]|u[\dA-Fa-f]{4})[.+-]*|(?<=\[)[\d;]{1,3}m|[.+-]*/y;

const NOBODY = /^(?:git|hg|you|your[._-]?(?:name|email)|user|name|email|foo)$|no-?reply/i;
const NOWHERE =
  /(?:^|\.)(?:example(?:\.[a-z]+){0,2}|test(?:\.com)?|invalid|localhost|local|noreply\.[a-z.]+|openssh\.com)$/i;
/** `icon@2x.png`, `getty@tty1.service`, `pkg@1.2.3.tgz`. */
const NOT_A_DOMAIN =
  /^v?\d+\.\d|\.(?:png|jpe?g|gif|webp|svg|[cm]?[jt]sx?|css|json|html|txt|md|tgz|patch|service)$/i;
/** The password of `scheme://user:password@host`, or its user. */
const URL_USER = /(?<=:\/\/(?:[^\s/:]{0,99}:[^\s/]{0,99})?)/y;

export function findEmails(text: string): Finding[] {
  const findings: Finding[] = [];
  for (let at = text.indexOf('@'); at !== -1; at = text.indexOf('@', at + 1)) {
    const [, before, domain] = matchAt(ADDRESS, text, at) ?? [];
    if (before === undefined || domain === undefined) continue;
    const name = before.slice(matchAt(ESCAPE, text, at - before.length)?.[0].length);
    const start = at - name.length;
    if (name === '' || NOBODY.test(name) || NOWHERE.test(domain)) continue;
    if (NOT_A_DOMAIN.test(domain) || matchAt(URL_USER, text, start)) continue;
    findings.push({ kind: 'email', start, end: at + 1 + domain.length });
  }
  return findings;
}
