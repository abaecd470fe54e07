// Card and telephone numbers.
import type { Suspect } from './suspect.ts';

/** Digits in groups, which are no part of a word, a decimal, a path or a longer number. */
const NUMBER =
  /(?<![\w.+/#$-](?<!\\[nt]))(?:\+\(?|\()?\d(?:\d|(?:[ .-]|\) ?| ?\()(?=\d)){6,24}(?![\w/%]|[.,:-]\d)/g;

const CARD = /^(?:4\d{15}(?:\d{3})?|(?:5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12})$/;
const CARD_GROUPS = /^\d+$|^\d{4}([ -])\d{4,6}(?:\1\d{3,5}){1,3}$/;
const CARD_WORD = /\b(?:card|visa|amex)|karte|carte|tarjeta|cartão|карт|卡|カード|카드/i;

const INTERNATIONAL = /^\+\(?[1-9]\d{0,2}(?:\d{8,12}$|[ .()-])/;
const NATIONAL =
  /^(?:\([2-9]\d\d\) ?|(?:1-)?[2-9]\d\d[.-])[2-9]\d\d[.-]\d{4}$|^0[1-9](?:[ .]\d\d){4}$|^0[1-9]\d{1,3}[ -](?:\d{3,4}[ -]\d{4}|\d{6,8})$/;
const TELEPHONE_WORD =
  /phone|\b(?:tel|cell|fax|call|ring|sms|handy|reach)\b|mobil|whatsapp|t[eé]l[eé]fon|móvil|celular|portable|телефон|电话|電話|手机|携帯|전화/i;
const NOT_A_TELEPHONE =
  /^\d{4}-\d\d-\d\d|^\d{1,3}(?:\.\d{1,3}){3}$|^\+?\d+\.\d+$|^1[5-9]\d{8}(?:\d{3})?$/;
const WORD_REACH = 40;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let at = 0; at < digits.length; at += 1) {
    const value = Number(digits[digits.length - 1 - at]) * (1 + (at % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

/** A number that fails the check digit is still nearly all of a card's, if the text calls it one. */
function isCard(value: string, before: string): boolean {
  const digits = value.replace(/\D/g, '');
  if (!CARD_GROUPS.test(value) || !CARD.test(digits)) return false;
  return passesLuhn(digits) || CARD_WORD.test(before);
}

function isTelephone(value: string, before: string): boolean {
  const { length } = value.replace(/\D/g, '');
  if (length < 9 || length > 15 || NOT_A_TELEPHONE.test(value)) return false;
  return INTERNATIONAL.test(value) || NATIONAL.test(value) || TELEPHONE_WORD.test(before);
}

export function findNumbers(text: string): Suspect[] {
  const suspects: Suspect[] = [];
  for (const { 0: value, index: start } of text.matchAll(NUMBER)) {
    const before = text.slice(Math.max(start - WORD_REACH, 0), start);
    // An expiry date or a security code may follow a card's number after a space.
    const card = [value, value.replace(/ \d{2,4}$/, '')].find((one) => isCard(one, before));
    if (card) suspects.push({ kind: 'card', score: 70, start, end: start + card.length });
    else if (isTelephone(value, before))
      suspects.push({ kind: 'telephone', score: 40, start, end: start + value.length });
  }
  return suspects;
}
