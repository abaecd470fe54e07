import { plural } from '../../util/format.ts';
import { asArray, asNumber, asObject, asString, parseJson, type Json } from '../../util/json.ts';
import { assemble } from './assemble.ts';
import { Inputs } from './inputs.ts';
import { proseBlocks, resultBlocks } from './result.ts';
import type { Block, Link, Presenter } from './view.ts';

function linksIn(value: Json | undefined): Link[] {
  return asArray(value).flatMap((entry) => {
    const url = asString(asObject(entry).url);
    return url ? { title: asString(asObject(entry).title) || url, url } : [];
  });
}

/** Takes out each `Links: […]` line that holds links and nothing else. */
function splitLinks(body: string): { links: Link[]; prose: string } {
  const links: Link[] = [];
  const prose = body.replace(/^Links: (\[.*\])$\n*/gm, (line, json: string) => {
    const entries = asArray(parseJson(json));
    const listed = linksIn(entries);
    const hasMore = entries.some((entry) => Object.keys(asObject(entry)).length > 2);
    if (listed.length === 0 || listed.length < entries.length || hasMore) return line;
    for (const link of listed) links.push(link);
    return '';
  });
  return { links, prose };
}

export const presentWebSearch: Presenter = (call) => {
  const query = asString(call.input.query) ?? '';
  let outcome: string | undefined;
  const result = resultBlocks(call, (body) => {
    const printed = splitLinks(body);
    const links = printed.links.length > 0 ? printed.links : linksIn(call.result?.twin.results);
    if (links.length === 0) return undefined;
    outcome = plural(links.length, 'result');
    const summary = printed.prose.replace(`Web search results for query: "${query}"`, '').trim();
    return [{ type: 'links', links }, ...proseBlocks('Summary', summary)];
  });
  const blocks = [...new Inputs(call.input).rest(), ...result];
  return assemble(call, { name: 'Web search', subject: query, outcome, activity: 'web', blocks });
};

export const presentWebFetch: Presenter = (call) => {
  const inputs = new Inputs(call.input);
  const url = inputs.take('url');
  const link: Block[] = url ? [{ type: 'links', links: [{ title: url, url }] }] : [];
  const code = asNumber(call.result?.twin.code);
  return assemble(call, {
    name: 'Fetch',
    subject: url?.replace(/^https:\/\//, '') ?? '',
    outcome: code === undefined || code === 200 ? undefined : `HTTP ${code}`,
    activity: 'web',
    blocks: [
      ...link,
      ...inputs.rest(),
      ...resultBlocks(call, (body) => proseBlocks('Result', body)),
    ],
  });
};
