// Hits on their way between threads. Their sources go in one buffer, since a view would take all that lies behind it along.
import type { Hit } from '#proto/v1/search.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';

export interface PackedHits {
  /** Without their sources. */
  readonly hits: Hit[];
  readonly sourceLengths: number[];
  readonly sources: Uint8Array | undefined;
}

export function packHits(hits: Hit[]): PackedHits {
  const sourceLengths = hits.map(({ source }) => source?.length ?? 0);
  const total = sourceLengths.reduce((sum, length) => sum + length, 0);
  if (total === 0) return { hits, sourceLengths, sources: undefined };
  const sources = Buffer.allocUnsafeSlow(total);
  let at = 0;
  for (const hit of hits) {
    at += hit.source?.copy(sources, at) ?? 0;
    hit.source = undefined;
  }
  return { hits, sourceLengths, sources };
}

export function unpackHits({ hits, sourceLengths, sources }: PackedHits): Hit[] {
  if (sources === undefined) return hits;
  const bytes = asBuffer(sources);
  let at = 0;
  hits.forEach((hit, i) => {
    if (sourceLengths[i] > 0) hit.source = bytes.subarray(at, (at += sourceLengths[i]));
  });
  return hits;
}
