export interface FileFinding {
  /** 0 stands for the file's name. */
  line: number;
  kind: string;
}

/** A finding as `audit` and `sync` print it. */
export function describeFinding(path: string, { line, kind }: FileFinding): string {
  return line === 0 ? `${path}  ${kind}, in its name` : `${path}:${line}  ${kind}`;
}
