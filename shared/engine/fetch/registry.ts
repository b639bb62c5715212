import type { HitPart } from './hit-part.js';
import { storedDocument } from './stored-document.js';
import { versions } from './versions.js';

export const HIT_PARTS: readonly HitPart[] = [storedDocument, versions];
