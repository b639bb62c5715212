// A candidate is a place where a phrase may start, as two i32: the document and the position.
import { clearBits } from './bits';
import { packedAt, setBit } from './packed';

export function listCandidates(
  selection: usize,
  count: u32,
  starts: usize,
  positions: usize,
  width: u32,
  origin: u32,
  offset: i32,
  candidates: usize,
): u32 {
  let out = candidates;
  for (const end = selection + (count << 2); selection < end; selection += 4) {
    const range = starts + ((<u32>load<u16>(selection, 2)) << 2);
    let position = -offset;
    for (let i = load<u32>(range); i < load<u32>(range, 4); i++, out += 8) {
      position += packedAt(positions, width, i - origin);
      store<i32>(out, load<u16>(selection));
      store<i32>(out, position, 4);
    }
  }
  return <u32>((out - candidates) >> 3);
}

export function keepCandidates(
  selection: usize,
  starts: usize,
  positions: usize,
  width: u32,
  origin: u32,
  offset: i32,
  candidates: usize,
  count: u32,
): u32 {
  const end = candidates + (count << 3);
  let out = candidates;
  for (let at = candidates; at < end; selection += 4) {
    const doc = <i32>load<u16>(selection);
    const range = starts + ((<u32>load<u16>(selection, 2)) << 2);
    const last = load<u32>(range, 4) - origin - 1;
    let i = load<u32>(range) - origin;
    let position = <i32>packedAt(positions, width, i) - offset;
    for (; at < end && load<i32>(at) == doc; at += 8) {
      const wanted = load<i32>(at, 4);
      while (position < wanted && i < last) position += packedAt(positions, width, ++i);
      store<u64>(out, load<u64>(at));
      out += (<u32>(position == wanted)) << 3;
    }
  }
  return <u32>((out - candidates) >> 3);
}

export function selectCandidates(
  candidates: usize,
  count: u32,
  hits: usize,
  selection: usize,
  frequencies: usize,
): u32 {
  clearBits(hits);
  let docs: u32 = 0;
  for (const end = candidates + (count << 3); candidates < end; docs++) {
    const doc = load<u32>(candidates);
    let repeats: u32 = 0;
    for (candidates += 8; candidates < end && load<u32>(candidates) == doc; candidates += 8) repeats++;
    setBit(hits, doc);
    store<u32>(selection + (docs << 2), (docs << 16) | doc);
    store<u32>(frequencies + (docs << 2), repeats);
  }
  return docs;
}
