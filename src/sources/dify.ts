// Pages of Dify's message list. An item is a prompt together with its reply.
import { toBlocks, type StoredRecord } from '../model/records.ts';
import { groupBy } from '../util/collections.ts';
import { derivedUuid } from '../util/ids.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  type Json,
  type JsonObject,
} from '../util/json.ts';
import {
  callBlock,
  message,
  parseArguments,
  PREVIOUS,
  remark,
  resultBlock,
  tokens,
  uuidIn,
} from './compose.ts';
import { objectsIn } from './documents.ts';
import { toIsoTime, type BlockFiles } from './pick.ts';
import { emptySession, type Format } from './source.ts';

function itemsOf(page: JsonObject): JsonObject[] {
  return asObjects(page.data ?? [page]).filter(
    (item) => typeof item.conversation_id === 'string' && 'query' in item,
  );
}

/** A step's inputs and observations are JSON in a string, keyed by tool. */
function partFor(tool: string, whole: Json | undefined): Json | undefined {
  const parts = asObject(parseArguments(asString(whole) ?? ''));
  return Object.hasOwn(parts, tool) ? parts[tool] : whole;
}

function stepsOf(item: JsonObject, uuid: string, files: BlockFiles): StoredRecord[] {
  const answer = asString(item.answer) ?? '';
  return asObjects(item.agent_thoughts)
    .toSorted((a, b) => (asNumber(a.position) ?? 0) - (asNumber(b.position) ?? 0))
    .flatMap((step, at) => {
      const thinking = asString(step.thought) ?? '';
      const tools = (asString(step.tool) ?? '').split(';').filter(Boolean);
      const idOf = (index: number) => derivedUuid(`${uuid}/${at}/${index}`);
      const calls = tools.map((tool, n) =>
        callBlock(idOf(n), tool, partFor(tool, step.tool_input)),
      );
      const results = tools.map((tool, n) => resultBlock(idOf(n), partFor(tool, step.observation)));
      const thought = answer.includes(thinking.trim()) ? [] : [{ type: 'thinking', thinking }];
      return [
        message('assistant', [...thought, ...calls], files, {
          key: `step/${at}`,
          speaker: 'Assistant',
        }),
        message('user', results, files, { key: `result/${at}` }),
      ].filter((record) => record.message?.content.length);
    });
}

function filesOf({ message_files }: JsonObject, owner: 'user' | 'assistant'): JsonObject[] {
  return asObjects(message_files)
    .filter(({ belongs_to }) => (belongs_to === 'assistant') === (owner === 'assistant'))
    .map((file) => ({ type: 'document', title: file.filename ?? file.type }));
}

function recordsOf(item: JsonObject, scope: string, files: BlockFiles): StoredRecord[] {
  const uuid = uuidIn(scope, item.id);
  const { parent_message_id: parent = PREVIOUS, inputs, error } = item;
  const prompt = message(
    'user',
    [{ type: 'text', text: item.query }, ...filesOf(item, 'user')],
    files,
    {
      uuid: derivedUuid(`${uuid}/query`),
      parentUuid: parent === null ? undefined : uuidIn(scope, parent),
      speaker: 'User',
    },
  );
  const asides = [
    Object.keys(asObject(inputs)).length > 0 && remark('Inputs', JSON.stringify(inputs, null, 2)),
    ...asObjects(item.retriever_resources).map(({ document_name, content }) =>
      remark(`Retrieved from ${asString(document_name) ?? 'a document'}`, asString(content)),
    ),
    !!error && remark('The reply failed', asString(error)),
  ].flatMap((aside, at) => (aside ? { ...aside, key: `aside/${at}` } : []));
  const between = [...asides, ...stepsOf(item, uuid, files)].map(({ key = '', ...record }) => ({
    ...record,
    uuid: derivedUuid(`${uuid}/${key}`),
  }));
  const usage = tokens(item.message_tokens, item.answer_tokens);
  const made = filesOf(item, 'assistant');
  const answer = made.length > 0 ? [...toBlocks(item.answer), ...made] : item.answer;
  const reply = message('assistant', answer, files, { uuid, speaker: 'Assistant', usage });
  const timestamp = toIsoTime((asNumber(item.created_at) ?? NaN) * 1000);
  return [prompt, ...between, reply].map((record) => ({ ...record, timestamp }));
}

const timeOf = (item: JsonObject | undefined) => asNumber(item?.created_at) ?? 0;

export const dify: Format = {
  name: 'dify',
  label: 'Dify',
  isPaged: true,
  recognises: (object) => itemsOf(object).length > 0,
  *read({ files, format }, report) {
    // Times are whole seconds, so the order of the pages, and within each, settles a tie.
    const items = files
      .flatMap((path) => [...objectsIn(path, report.warn)].map(itemsOf))
      .sort((a, b) => timeOf(a[0]) - timeOf(b[0]) || timeOf(a.at(-1)) - timeOf(b.at(-1)))
      .flat();
    for (const [id, own] of groupBy(items, (item) => uuidIn(format, item.conversation_id))) {
      const session = emptySession(id, format);
      session.main = [...new Map(own.map((item) => [item.id, item])).values()]
        .sort((a, b) => timeOf(a) - timeOf(b))
        .flatMap((item) => recordsOf(item, id, session));
      yield session;
    }
  },
};
