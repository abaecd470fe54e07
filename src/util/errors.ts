/** A failure that the user can mend. Anything else that is thrown is a bug. */
export class StemmaError extends Error {
  readonly hint: string;

  constructor(message: string, options: ErrorOptions & { hint: string }) {
    super(message, options);
    this.hint = options.hint;
  }
}

const NO_PERMISSION = {
  cause: 'permission denied',
  hint: 'Change its permissions, or choose another folder with --root, --out or --source.',
};
/** Windows gives one code for both. */
const HELD_OPEN = {
  cause: 'another program has it open, or permission is denied',
  hint: 'Close any terminal, editor or server that is using it, or change its permissions.',
};
const NOT_A_FOLDER = {
  cause: 'a file is in the place of a folder',
  hint: 'Move that file away, or choose another folder with --root or --out.',
};
const DISK_FULL = {
  cause: 'the disk is full',
  hint: 'Free some space and run the command again. The store and the last site are intact.',
};

const SYSTEM_FAULTS: Record<string, { cause: string; hint: string } | undefined> = {
  EACCES: NO_PERMISSION,
  EPERM: process.platform === 'win32' ? HELD_OPEN : NO_PERMISSION,
  EROFS: { cause: 'the disk is read-only', hint: 'Choose another folder with --root or --out.' },
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  EFBIG: {
    cause: 'it would be larger than the system allows',
    hint: 'Raise the limit on file size (ulimit -f). The store and the last site are intact.',
  },
  EIO: { cause: 'the disk reported a fault', hint: 'Check the disk, and run the command again.' },
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  EISDIR: { cause: 'it is a folder', hint: 'Give the path of a file.' },
  ENOENT: { cause: 'it does not exist', hint: 'Check the path, and run the command again.' },
  ELOOP: { cause: 'it is a link that leads back to itself', hint: 'Mend or remove the link.' },
  ENAMETOOLONG: { cause: 'the name is too long', hint: 'Choose a shorter path.' },
  EBUSY: {
    cause: 'it is in use or a mount point',
    hint: 'Close the program that has it open. For a mount point, choose a folder inside it.',
  },
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The error as one the user can act on, or undefined when it is a bug. */
export function explain(error: unknown): StemmaError | undefined {
  if (error instanceof StemmaError) return error;
  // The bundler and the indexer are native programs, whose errors have no code.
  const fault =
    SYSTEM_FAULTS[errorCode(error) ?? ''] ??
    (/No space left on device/i.test(errorMessage(error)) ? DISK_FULL : undefined);
  if (!fault) return undefined;
  const path = (error as NodeJS.ErrnoException).path;
  const subject = path === undefined ? 'read or write a file' : `use ${path}`;
  return new StemmaError(`Cannot ${subject}: ${fault.cause}.`, { hint: fault.hint, cause: error });
}

export type Warn = (message: string) => void;
