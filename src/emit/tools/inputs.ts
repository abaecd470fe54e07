import { asString, type Json, type JsonObject } from '../../util/json.ts';
import type { Block } from './view.ts';

const LONGEST_FIELD = 200;

export function jsonText(value: Json, indent = 0): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return '(nested too deeply to show)';
  }
}

/** A call's input. Whatever a presenter does not take is left for `rest`, so no field is lost. */
export class Inputs {
  readonly #left: Map<string, Json | undefined>;

  constructor(input: JsonObject) {
    this.#left = new Map(Object.entries(input));
  }

  /** A value of any other type stays behind. */
  take(name: string): string | undefined {
    const text = asString(this.#left.get(name));
    if (text !== undefined) this.#left.delete(name);
    return text;
  }

  drop(...names: string[]): void {
    for (const name of names) this.#left.delete(name);
  }

  /** Short values as one table; each long one as a block, where its lines can be read. */
  rest(): Block[] {
    const fields: [string, string][] = [];
    const long: Block[] = [];
    for (const [label, value] of this.#left) {
      if (value === undefined) continue;
      const text = asString(value) ?? jsonText(value);
      if (text.includes('\n')) long.push({ type: 'text', label, text });
      else if (typeof value === 'string' || text.length <= LONGEST_FIELD)
        fields.push([label, text]);
      else long.push({ type: 'code', label, language: 'json', text: jsonText(value, 2) });
    }
    return fields.length > 0 ? [{ type: 'fields', fields }, ...long] : long;
  }
}
