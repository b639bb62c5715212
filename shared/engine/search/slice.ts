// Slices divide documents by what they hold, and not by where they lie, as each slice may see another snapshot or copy.
import { illegalArgument } from '#shared/errors/common.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import { NOTHING, type Query } from '../query/query.js';
import { ID } from '../segment/metadata-fields.js';
import type { Segment } from '../segment/segment.js';
import { docsWithId } from './lookup.js';
import { keepWhere, type Sieve, sifted } from './narrowing.js';
import type { Slice } from './search-spec.js';

export interface ShardPosition {
  readonly number: number;
  /** How many shards its index has. */
  readonly count: number;
}

/** Every page of every slice needs them, and nothing else does, so the garbage collector may have them at any time. */
const idHashes = new WeakMap<Segment, WeakRef<Uint32Array>>();

/** Whole shards are dealt out to slices first. Only where there are more slices than shards is a shard divided. */
export function sliced(
  query: Query,
  { field, id, max }: Slice,
  shard: SearchableShard,
  position: ShardPosition,
): Query {
  checkSlice(shard, field, max);
  const { number, count } = position;
  if (max <= count) return number % max === id ? query : NOTHING;
  if (id % count !== number) return NOTHING;
  const parts = Math.ceil((max - number) / count);
  const part = Math.floor(id / count);
  const belongs = (hash: number): boolean => hash % parts === part;
  return sifted(query, ({ segment }) => ({
    nextWindow: (window) => window,
    narrow: field === ID ? byId(shard, segment, belongs) : byNumber(segment, field, belongs),
  }));
}

function checkSlice({ settings, mapping }: SearchableShard, field: string, max: number): void {
  const limit = settings.get(shardSettings.slicesMax);
  if (max > limit) {
    throw illegalArgument(
      `The number of slices [${max}] is too large. It must be less than [${limit}]. ` +
        `This limit can be set by changing the [${shardSettings.slicesMax.key}] index level setting.`,
    );
  }
  const type = mapping.field(field);
  if (field === ID || (type?.hasColumn && type.numbers !== undefined)) return;
  throw illegalArgument(type === undefined ? `field ${field} not found` : `cannot load numeric doc values on ${field}`);
}

function byId(shard: SearchableShard, segment: Segment, belongs: (hash: number) => boolean): Sieve['narrow'] {
  const hashes = idHashes.get(segment)?.deref() ?? hashIds(shard, segment);
  return (window, hits) => keepWhere(segment.workspace, hits, (doc) => belongs(hashes[window * WINDOW_DOCS + doc]));
}

function hashIds(shard: SearchableShard, segment: Segment): Uint32Array {
  const hashes = new Uint32Array(segment.docCount);
  for (const ids = segment.terms(ID)?.cursor(); ids?.next();) {
    if (ids.rank % WINDOW_DOCS === 0) shard.checkpoint();
    const hash = hashBytes(ids.bytes, ids.length);
    if (ids.docFrequency === 1) hashes[ids.pointer] = hash;
    else for (const doc of docsWithId(segment, ids.term())) hashes[doc] = hash;
  }
  idHashes.set(segment, new WeakRef(hashes));
  return hashes;
}

/** A document goes by its lowest value, or by zero if it has none. */
function byNumber(segment: Segment, field: string, belongs: (hash: number) => boolean): Sieve['narrow'] {
  const cursor = segment.column(field)?.cursor();
  const number = new Float64Array(1);
  const bytes = new Uint8Array(number.buffer);
  return (window, hits) => {
    cursor?.load(window);
    return keepWhere(segment.workspace, hits, (doc) => {
      const [start, end] = cursor?.starts === undefined ? [doc, doc + 1] : [cursor.starts[doc], cursor.starts[doc + 1]];
      number[0] = cursor !== undefined && start < end ? cursor.values[start] : 0;
      return belongs(hashBytes(bytes, bytes.length));
    });
  };
}

/** FNV-1a. Its low bits mix poorly, and are dropped. */
function hashBytes(bytes: Uint8Array, length: number): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return hash >>> 8;
}
