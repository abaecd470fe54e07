import type { Archive } from '../../archive/archive.ts';
import type { Directory } from '../../archive/directories.ts';
import type { Output } from './types.ts';

export function artefactListOutputs(_archive: Archive, _directories: Directory[]): Output[] {
  return [];
}
