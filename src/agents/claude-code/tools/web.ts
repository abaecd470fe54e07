import { proseBlocks, type Link } from '../../../model/actions.ts';
import { plural } from '../../../util/format.ts';
import { asArray, asNumber, asObject, asString, parseJson, type Json } from '../../../util/json.ts';
import { resultBlocks, withoutTexts, type Interpreter } from '../results.ts';
import { otherFields } from './other.ts';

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

export const searchWeb: Interpreter = (call) => {
  const pattern = asString(call.input.query) ?? '';
  let outcome: string | undefined;
  const output = resultBlocks(call, (body) => {
    const printed = splitLinks(body);
    const links =
      printed.links.length > 0 ? printed.links : linksIn(call.result?.structured.results);
    if (links.length === 0) return undefined;
    outcome = plural(links.length, 'result');
    const summary = printed.prose.replace(`Web search results for query: "${pattern}"`, '').trim();
    return [{ type: 'links', links }, ...proseBlocks('Summary', summary)];
  });
  return {
    kind: 'search',
    label: 'Web search',
    pattern,
    onWeb: true,
    outcome,
    inputs: call.input,
    output,
  };
};

export const fetchPage: Interpreter = (call) => {
  const url = asString(call.input.url);
  const code = asNumber(call.result?.structured.code);
  return {
    ...otherFields(call),
    label: 'Fetch',
    resembles: 'web',
    subject: url?.replace(/^https:\/\//, '') ?? '',
    url,
    outcome: code === undefined || code === 200 ? undefined : `HTTP ${code}`,
    inputs: withoutTexts(call.input, 'url'),
    output: resultBlocks(call, (body) => proseBlocks('Result', body)),
  };
};
