import type { PageBase } from './types.ts';

export interface ArtefactPage extends PageBase {
  kind: 'artefact';
}
