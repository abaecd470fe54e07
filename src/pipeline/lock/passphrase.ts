// Where a lock's passphrase and salt come from.
import { randomBytes, randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { normalisePassphrase } from '../../model/lock.ts';
import { StemmaError } from '../../util/errors.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import type { Run } from '../run.ts';

export const SALT_FILE = 'stemma.salt';

/** The fewest characters of a passphrase. Anyone can fetch the site and guess offline. */
const SHORTEST = 20;

/** Without the characters that are mistaken for one another. Thirty of them are 148 bits. */
const ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789';

export function newPassphrase(): string {
  const group = () =>
    Array.from({ length: 5 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  return Array.from({ length: 6 }, group).join('-');
}

export class NoPassphrase extends StemmaError {}

/** Read only from the environment, since a shell's history would keep a flag, and git a file. */
export function givenPassphrase(): string {
  const passphrase = normalisePassphrase(process.env.STEMMA_PASSPHRASE ?? '');
  if (passphrase === '') {
    throw new NoPassphrase('The site is locked, and STEMMA_PASSPHRASE is not set.', {
      hint: "Set that variable to the team's passphrase; `stemma passphrase` prints a new one. For a site that anyone can read, build with --no-lock.",
    });
  }
  if (Array.from(passphrase).length >= SHORTEST) return passphrase;
  throw new StemmaError(
    `STEMMA_PASSPHRASE has under ${SHORTEST} characters, and could be guessed offline.`,
    {
      hint: '`stemma passphrase` prints a strong one.',
    },
  );
}

export const newSalt = () => `${randomBytes(16).toString('hex')}\n`;

/** The salt is no secret. It is tracked, so that every build gives the keys that readers remember. */
export function saltOf({ workspace, reporter }: Run): string {
  const path = join(workspace.root, SALT_FILE);
  if (!existsSync(path)) {
    writeAtomically(path, newSalt(), true);
    reporter.warn(
      `Made ${SALT_FILE}. Commit it, or readers must unlock again after each build elsewhere.`,
    );
  }
  const salt = readText(path).trim();
  if (/^[\da-f]{32}$/.test(salt)) return salt;
  throw new StemmaError(`${path} is not 32 hexadecimal digits.`, {
    hint: 'Restore it from git. Or delete it for a new one, and readers will have to unlock again.',
  });
}
