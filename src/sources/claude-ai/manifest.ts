// claude.ai may deliver an export as a manifest, which holds no conversation and links to zips.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObjects, asString, type JsonObject } from '../../util/json.ts';

export function isManifest({ data_files }: JsonObject): boolean {
  return asObjects(data_files).some((file) => 'export_url' in file);
}

/** The zips that hold conversations. A manifest from before categories has them in every zip. */
function conversationZips({ data_files }: JsonObject): string[] {
  return asObjects(data_files)
    .filter(({ category = 'conversations' }) => category === 'conversations')
    .map(({ filename }) => asString(filename) ?? '')
    .filter((name) => /^\w[\w.-]*\.zip$/.test(name));
}

/** Says which files to fetch. It never quotes a link, since whoever has one may get the export. */
export function manifestAdvice(path: string, manifest: JsonObject): string {
  const zips = conversationZips(manifest);
  const missing = zips.filter((name) => !existsSync(join(dirname(path), name)));
  const fault = `${path} is the manifest of a claude.ai export, and holds no conversation.`;
  if (zips.length > 0 && missing.length === 0)
    return `${fault} They are in ${zips.join(', ')} beside it. With the zip or its folder as the source, the manifest can be deleted.`;
  const wanted = missing.length > 0 ? missing.join(', ') : 'each zip of conversations';
  return `${fault} Download ${wanted} from its "export_url" in the manifest, and give the zip as the source.`;
}
