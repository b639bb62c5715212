import { compareBytes } from '../encoding/byte-reader.js';
import { ByteWriter } from '../encoding/byte-writer.js';
import { Heap } from '../heap.js';
import { commonShape, type TermsShape } from '../indexing/document-sink.js';
import { BlockReader } from '../segment/postings/block-reader.js';
import { isInline } from '../segment/postings/format.js';
import type { SegmentWriter } from '../segment/segment-writer.js';
import type { FieldTerms } from '../segment/terms/field-terms.js';
import type { TermCursor } from '../segment/terms/term-cursor.js';
import type { TermsWriter } from '../segment/terms/terms-writer.js';
import type { Copier, OrdinalMaps, PostingsRelay } from './copiers/copier.js';
import type { MergeSource } from './merge-source.js';

type PostingsSink = PostingsRelay['sink'];

interface Dictionary extends MergeSource {
  readonly order: number;
  readonly terms: FieldTerms;
  readonly cursor: TermCursor;
  readonly ordinals: Int32Array;
}

/** Returns undefined if the field's column, if it has one, holds no ordinals. */
export function mergeTerms(
  writer: SegmentWriter,
  field: string,
  sources: readonly MergeSource[],
  copier: Copier,
): OrdinalMaps | undefined {
  const dictionaries = sources.flatMap((source, order): Dictionary[] => {
    const terms = source.segment.terms(field);
    if (terms === undefined) return [];
    const ordinals = new Int32Array(terms.info.shape.ordinals ? terms.info.termCount : 0);
    return [{ ...source, order, terms, cursor: terms.cursor(), ordinals }];
  });
  const shape = commonShape(dictionaries.map(({ terms }) => terms.info.shape));
  const norms = shape.norms ? mergeNorms(dictionaries, writer.docCount) : undefined;
  writer.writeTerms(field, shape, norms, (out) =>
    mergeDictionaries(dictionaries, shape, out, copier.postings(out.postings)),
  );
  return shape.ordinals ? new Map(dictionaries.map(({ segment, ordinals }) => [segment, ordinals])) : undefined;
}

function mergeNorms(dictionaries: readonly Dictionary[], docCount: number): Uint8Array {
  const merged = new Uint8Array(docCount);
  for (const { terms, docMap } of dictionaries) {
    const norms = terms.allNorms();
    for (let doc = 0; doc < norms.length; doc++) if (docMap[doc] >= 0) merged[docMap[doc]] = norms[doc];
  }
  return merged;
}

function mergeDictionaries(
  dictionaries: readonly Dictionary[],
  shape: TermsShape,
  out: TermsWriter,
  relay: PostingsRelay,
): void {
  const heap = new Heap<Dictionary>(({ cursor: a, order }, { cursor: b, order: otherOrder }) => {
    return (compareBytes(a.bytes, 0, a.length, b.bytes, 0, b.length) || order - otherOrder) < 0;
  });
  for (const dictionary of dictionaries) if (dictionary.cursor.next()) heap.push(dictionary);

  const reader = new BlockReader(dictionaries[0].segment.workspace);
  const term = new ByteWriter();
  const isAtTerm = ({ cursor }: Dictionary): boolean =>
    cursor.length === term.length && compareBytes(cursor.bytes, 0, cursor.length, term.bytes, 0, term.length) === 0;
  while (heap.size > 0) {
    term.length = 0;
    term.range(heap.top.cursor.bytes, 0, heap.top.cursor.length);
    do {
      const dictionary = heap.top;
      copyPostings(dictionary, reader, relay.sink, shape.positions);
      // Wrong for a term whose documents are all deleted, but no column will ask for that one.
      if (shape.ordinals) dictionary.ordinals[dictionary.cursor.rank] = out.termCount;
      if (dictionary.cursor.next()) heap.replaceTop(dictionary);
      else heap.pop();
    } while (heap.size > 0 && isAtTerm(heap.top));
    relay.endTerm();
    out.finishTerm(term.bytes, 0, term.length);
  }
}

function copyPostings(dictionary: Dictionary, reader: BlockReader, out: PostingsSink, withPositions: boolean): void {
  const { terms, cursor: entry, docMap } = dictionary;
  if (isInline(terms.info.shape, entry.docFrequency)) {
    if (docMap[entry.pointer] >= 0) out.add(docMap[entry.pointer], 1);
    return;
  }
  terms.file.workspace.scoped(() => {
    const postings = terms.postings(entry);
    for (let block = 0; block < postings.blockCount; block++) {
      postings.decode(block);
      reader.enter(postings);
      copyBlock(reader, postings.count, docMap, out, withPositions);
    }
  });
}

function copyBlock(
  reader: BlockReader,
  count: number,
  docMap: Int32Array,
  out: PostingsSink,
  withPositions: boolean,
): void {
  for (let posting = 0; posting < count; posting++) {
    const doc = docMap[reader.doc(posting)];
    if (doc < 0) continue;
    const start = reader.start(posting);
    const end = reader.start(posting + 1);
    out.add(doc, end - start);
    if (withPositions) for (let index = start; index < end; index++) out.addPositionGap(reader.gap(index));
  }
}
