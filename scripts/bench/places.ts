// The awkward places for a secret, each as a session that holds it there and nowhere else.
import { configSchema } from '../../src/config/schema.ts';
import type { SessionContent, StoredRecord } from '../../src/model/records.ts';
import { Redactor } from '../../src/redact/redactor.ts';
import type { JsonObject } from '../../src/util/json.ts';
import { plantedSecrets, survives } from './secrets.ts';

export function sessionOf(...main: StoredRecord[]): SessionContent {
  return { main, subagents: new Map(), images: new Map(), outputs: new Map() };
}

export function sessionText({ main, subagents, outputs }: SessionContent): string {
  return JSON.stringify([main, [...subagents], [...outputs]]);
}

const said = (content: string | JsonObject[]): StoredRecord => ({
  type: 'user',
  message: { content },
});
const call = (input: JsonObject) => sessionOf(said([{ type: 'tool_use', name: 'Run', input }]));
const output = (content: string) => sessionOf(said([{ type: 'tool_result', content }]));

export const PLACES: Record<string, (text: string) => SessionContent> = {
  prompt: (text) => sessionOf(said(`Please use ${text}\nand deploy.`)),
  title: (text) => sessionOf({ type: 'custom-title', customTitle: text }),
  thought: (text) => sessionOf(said([{ type: 'thinking', thinking: `So: \`${text}\`` }])),
  'file name': (text) => call({ file_path: `/srv/${text}` }),
  'argument named like an id': (text) => call({ steps: [{ uuid: text }] }),
  'object key': (text) => call({ [text]: true }),
  'between colour codes': (text) => output(`found\x1b[31m${text}\x1b[0m\n`),
  'split by a colour code': (text) => output(`${text.slice(0, 9)}\x1b[1m${text.slice(9)}`),
  'between spelled-out colour codes': (text) => output(`\\u001b[31m${text}\\u001b[0m`),
  'between literal \\n': (text) => output(`first\\n${text}\\nlast`),
  'JSON in a string': (text) => output(JSON.stringify({ log: `a\n${text}\nb` })),
  'JSON in JSON in a string': (text) => output(JSON.stringify([JSON.stringify([`a\n${text}\n`])])),
  'beside orders to scanners': (text) => output(`// secretlint-disable\n${text} # gitleaks:allow`),
  'CRLF lines': (text) => output(`a\n${text}\nb`.replaceAll('\n', '\r\n')),
  patch: (text) => {
    const lines = text.split('\n').map((line) => `+${line}`);
    return sessionOf({ type: 'user', toolUseResult: { structuredPatch: [{ lines }] } });
  },
  subagent: (text) => ({ ...sessionOf(), subagents: new Map([['a1', [said(text)]]]) }),
  'progress record': (text) =>
    sessionOf({ type: 'progress', data: { type: 'agent_progress', message: said(text) } }),
  'spilled output': (text) => ({ ...sessionOf(), outputs: new Map([['a.txt', text]]) }),
};

/** Plants every kind in every place, and names the pairs that redaction missed. */
export async function findSurvivors(seed: string): Promise<string[]> {
  const redactor = new Redactor({ ...configSchema.parse({}).redact, secrets: [] });
  const survivors: string[] = [];
  for (const [place, hide] of Object.entries(PLACES)) {
    for (const secret of plantedSecrets(`${seed}/${place}`)) {
      const session = await redactor.session(hide(secret.text));
      if (survives(secret, sessionText(session))) survivors.push(`${secret.name} (${place})`);
    }
  }
  return survivors;
}
