import MurmurHash3 from 'imurmurhash';
import { illegalArgument } from '#shared/errors/common.js';
import { toText } from '#shared/script/values/text.js';
import { type Doc, DocValues } from './doc-values.js';

/** As many as a float tells apart below 1. */
const STEPS = 1 << 24;

/** Draws from [0, 1) for the document that `doc` is on: by its first value in `field`, or else by its place. */
export function randomScores(doc: Doc, seed: string, field: string | undefined): () => number {
  const { shard, leaf } = doc;
  const salt = MurmurHash3(`${shard.index} ${seed}`).result();
  // A place means something only in its own shard, and the sizes of a segment tell that from the others.
  const shardMark = JSON.stringify(leaf.segment.directory.stored);
  const placeSalt = MurmurHash3(shardMark, salt).result();
  if (field === undefined) return () => draw(String(leaf.base + doc.current), placeSalt);
  if (shard.mapping.field(field) === undefined)
    throw illegalArgument(
      `field [${field}] is not mapped on [${shard.index}] and cannot be used as a source of random numbers.`,
    );
  const values = doc.lookUp(field);
  if (!(values instanceof DocValues))
    throw illegalArgument(`a random score cannot be drawn from the vectors of [${field}]`);
  return () => draw(values.size() === 0 ? '' : toText(values.lookUp(0)), salt);
}

function draw(key: string, salt: number): number {
  return (MurmurHash3(key, salt).result() % STEPS) / STEPS;
}
