/** Something wrong in a note, which its author can mend. */
export interface Fault {
  line: number;
  message: string;
  near?: string[];
}

/** Faults as a compiler prints them, so that an editor can jump to each. */
export function describeFault(file: string, { line, message, near = [] }: Fault): string {
  const candidates = near.map((candidate) => `\n    Did you mean ${candidate}`).join('');
  return `${file}:${line}: ${message}${candidates}`;
}
