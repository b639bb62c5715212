import { metadataOf } from '../search/lookup.js';
import { PRIMARY_TERM, SEQ_NO, VERSION } from '../segment/metadata-fields.js';
import type { HitPart } from './hit-part.js';

export const versions: HitPart = ({ version, seqNoAndPrimaryTerm }) => {
  if (!version && !seqNoAndPrimaryTerm) return undefined;
  return ({ hit, leaf: { segment }, doc }) => {
    if (version) hit.version = metadataOf(segment, VERSION, doc);
    if (!seqNoAndPrimaryTerm) return;
    hit.seqNo = metadataOf(segment, SEQ_NO, doc);
    hit.primaryTerm = metadataOf(segment, PRIMARY_TERM, doc);
  };
};
