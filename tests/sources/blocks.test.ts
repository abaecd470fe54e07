// Every file here is invented.
import { describe, expect, test } from 'vitest';
import { storedIds } from '../../src/store/layout.ts';
import { itemsOf } from '../../src/transcript/transcript.ts';
import { IMAGE, ingested, story, writeFiles } from '../support/ingest.ts';
import { Session } from '../support/sessions.ts';
import { scratch } from '../support/stemma.ts';

async function read(history, root = scratch()) {
  const archive = await ingested(writeFiles({ 'chat.json': JSON.stringify(history) }), root);
  const ids = storedIds(archive.store);
  const { main } = archive.transcript(ids[0]);
  const anchors = itemsOf(main).map(({ anchor }) => anchor);
  return { ...archive, ids, anchors, told: story(main) };
}

describe("OpenAI's items", () => {
  const call = { type: 'function_call', call_id: 'c', name: 'sky', arguments: '{"city":"Oslo"}' };
  const items = [
    { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Earlier' }] },
    { role: 'user', content: 'Weather?' },
    { type: 'reasoning', summary: [], encrypted_content: 'sealed' },
    call,
    { type: 'function_call_output', call_id: 'c', output: [{ type: 'input_text', text: 'Sun' }] },
    call,
    { type: 'function_call_output', call_id: 'c', output: 'Still sun' },
    { type: 'mcp_call', id: 'm', name: 'tide', arguments: '{}', output: 'Low' },
    { role: 'assistant', content: 'Sunny', reasoning_content: 'Be brief' },
    { role: 'user', content: 'Make it rain' },
    { role: 'assistant', content: null, refusal: 'I cannot' },
  ];
  const bare = items.flatMap(({ role, content }) => (role ? { role, content } : []));
  const TOLD = [
    ...['thinking: Earlier', 'prompt: Weather?', 'sky: Sun', 'sky: Still sun', 'tide: Low'],
    ...['thinking: Be brief', 'reply: Sunny', 'prompt: Make it rain', 'reply: I cannot'],
  ];

  test.for([[items], [{ messages: items }]])('are read in their places', async ([history]) => {
    const { told, report, anchors } = await read(history);
    expect(told).toEqual(TOLD);
    expect(report.skippedFiles).toBe(0);
    expect(new Set(anchors).size).toBe(TOLD.length);
  });

  test('fill in a history that was stored without them, and move no address', async () => {
    const before = await read(bare);
    const after = await read(items, before.root);
    expect(after.ids).toEqual(before.ids);
    expect(after.told).toEqual(TOLD);
    expect([1, 6, 7].map((at) => after.anchors[at])).toEqual(before.anchors);
    expect([...(await read(items, before.root)).report.outcomes.values()]).toEqual(['unchanged']);
  });
});

test('base64 in an unknown block is never stored, and the history keeps its address', async () => {
  const data = btoa('%PDF-1.4 the medlar harvest');
  const content = [
    { type: 'text', text: 'Read these' },
    { type: 'file', file: { filename: 'a.pdf', file_data: `data:application/pdf;base64,${data}` } },
    { type: 'input_file', filename: 'b.pdf', file_data: data },
    { type: 'input_audio', input_audio: { data, format: 'wav' } },
    { type: 'album', pages: [IMAGE], scan: data.repeat(10), digest: 'ab12'.repeat(16) },
  ];
  const list = { type: 'list', data: ['internationalization', 'src/components/Button'] };
  const result = { role: 'tool', content: [{ type: 'resource', resource: { blob: data } }, list] };
  const { stored, ids } = await read([{ role: 'user', content }, result]);
  const text = JSON.stringify(stored());
  for (const gone of [data, IMAGE.source.data]) expect(text).not.toContain(gone);
  for (const kept of [
    'a.pdf',
    'b.pdf',
    'wav',
    'internationalization',
    'components/Button',
    'ab12'.repeat(16),
  ])
    expect(text).toContain(kept);
  expect(ids).toEqual(['8636dda6-8b4f-93aa-da68-7cd20996c3ba']);
});

test.for(['from the start', 'once stored'])(
  "tasks' reports, servers' results and reasoning can be left out %s",
  async (when) => {
    const note = (body) => `<task-notification><summary>built</summary>${body}</task-notification>`;
    const main = new Session('left out');
    main.user('Go');
    main.user(
      `${note('<result>medlar</result> medlar</result>')}\n${note('<event>medlar</event>')}`,
    );
    const prompt = note('<result>medlar queued</result>');
    main.note({ type: 'queue-operation', operation: 'enqueue', content: prompt });
    main.note({ type: 'queue-operation', operation: 'remove' });
    main.add({ type: 'attachment', attachment: { type: 'queued_command', prompt } });
    main.assistant([
      { type: 'mcp_tool_result', tool_use_id: 's', content: [{ type: 'text', text: 'medlar' }] },
      { type: 'code_execution_tool_result', content: { stdout: 'medlar' } },
      { type: 'reasoning', text: 'medlar' },
      { type: 'text', text: 'A <result>stays</result>' },
    ]);
    const source = writeFiles({ 'one.jsonl': main.jsonl });
    const root = scratch();
    if (when === 'once stored')
      expect(JSON.stringify((await ingested(source, root)).stored())).toContain('medlar');
    const redact = { toolOutput: true, thinking: true };
    writeFiles({ 'stemma.config.json': JSON.stringify({ redact }) }, root);
    const other = writeFiles({ 'two.json': '[{"role":"user","content":"Hi"}]' });
    const archive = await ingested(when === 'once stored' ? other : source, root);
    expect(JSON.stringify(archive.stored())).not.toContain('medlar');
    const told = story(archive.transcript('one').main);
    expect(
      told.filter((line) => /^(?:notification|message): .*\[left out]/.test(line)),
    ).toHaveLength(3);
    expect(told.at(-1)).toBe('reply: A <result>stays</result>');
  },
);
