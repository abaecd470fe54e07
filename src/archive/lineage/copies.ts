// Finds the other sessions of a family that show the same message or document.
import type { LineageFacts } from '../../model/lineage.ts';
import { ancestorsOf, familyAround, type Archive, type Session } from '../archive.ts';
import type { Family } from './families.ts';
import { Overlaps } from './overlap.ts';

function membersOf(archive: Archive, family: Family): Session[] {
  return family.members.flatMap(({ id }) => archive.sessions.get(id) ?? []);
}

const loaded = new WeakMap<Family, { relatives: LineageFacts[]; overlaps: Overlaps }>();

function linesOf(archive: Archive, family: Family) {
  const known = loaded.get(family);
  if (known) return known;
  const stored = family.members.filter(({ state }) => state !== 'absent');
  const relatives = stored.length > 1 ? stored.map(({ id }) => archive.lineageOf(id)) : [];
  const lines = { relatives, overlaps: new Overlaps(relatives) };
  loaded.set(family, lines);
  return lines;
}

/** The message in each session that holds it, where it may have another uuid. */
export function copiesOfMessage(
  archive: Archive,
  session: Session,
  uuid: string,
): { session: string; message: string }[] {
  const { relatives, overlaps } = linesOf(archive, familyAround(archive, session));
  const copies = relatives.flatMap((other) => {
    if (other.id === session.id || !archive.sessions.has(other.id)) return [];
    const line = other.lines[overlaps.positionIn(other, { uuid, role: 'other' }) ?? -1];
    return line ? { session: other.id, message: line.uuid } : [];
  });
  return [{ session: session.id, message: uuid }, ...copies];
}

/** The document where it was written, and in each fork that inherited it and left it unchanged. */
export function copiesOfArtefact(
  archive: Archive,
  session: Session,
  route: string,
): { session: string; artefact: string }[] {
  const file = session.artefacts.find((artefact) => artefact.route === route)?.file;
  if (file === undefined) return [{ session: session.id, artefact: route }];
  const copyIn = ({ artefacts }: Session) => artefacts.find((artefact) => artefact.file === file);
  const isWriter = (one: Session) => copyIn(one)?.isInherited === false;
  const members = membersOf(archive, familyAround(archive, session));
  // If the session that wrote it is not in the archive, the first of its forks lists it.
  const writerFor = (one: Session) =>
    [one, ...ancestorsOf(archive, one)].find(isWriter) ?? members.find(isWriter);
  const writer = writerFor(session);
  return members.flatMap((member) => {
    const copy = copyIn(member);
    return copy && writerFor(member) === writer ? { session: member.id, artefact: copy.route } : [];
  });
}
