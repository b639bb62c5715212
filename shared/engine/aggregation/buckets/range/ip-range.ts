import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Definition } from '../../aggregation.js';
import { OrdinalKeys } from '../../keys/ordinal-keys.js';
import { aside, derivedReader } from '../../values/derived-reader.js';
import { readValueOptions } from '../../values/value-options.js';
import { standInField } from '../../values/value-schema.js';
import { valueSource } from '../../values/value-source.js';
import {
  parseRanges,
  type RangeAggregation,
  type RangeKind,
  readRanges,
  type ShownRange,
} from './range-aggregation.js';

interface AddressRange {
  readonly key: string | undefined;
  readonly from: Uint8Array | undefined;
  readonly to: Uint8Array | undefined;
}

export function parseIpRange(definition: Definition): RangeAggregation<null> {
  const values = readValueOptions(definition.options);
  if (values.script !== undefined) throw definition.options.error('[script] is not supported');
  const ranges = readRanges(definition.options, readRange);
  const kind: RangeKind<null> = {
    // Addresses are terms in their numeric order, so a range of them is a range of ranks.
    bind(context) {
      const source = valueSource(values, 'address', aside(context));
      if (source.terms === undefined || source.terms.textual) {
        throw illegalArgument(`Field [${values.field}] is not supported for aggregation [ip_range]: it is no ip`);
      }
      const keys = new OrdinalKeys(source, context.shard.leaves);
      const reader = derivedReader(source.reader, context, (leaf) => {
        const rankOf = keys.ranksIn(leaf);
        return (rows, index, out) => out.add(rankOf(rows.values[index]));
      });
      const spans = ranges.map(({ from, to }) => ({
        from: from === undefined ? -Infinity : keys.rankOfTerm(from),
        to: to === undefined ? Infinity : keys.rankOfTerm(to),
      }));
      return { schema: null, reader, spans };
    },
    show: () => ranges.map(show).sort((a, b) => compare(ranges[a.place], ranges[b.place])),
  };
  return parseRanges(kind, definition);
}

function readRange(range: ObjectReader): AddressRange {
  const [key, mask] = [range.string('key'), range.string('mask')];
  if (mask === undefined) return { key, from: addressOf(range.string('from')), to: addressOf(range.string('to')) };
  const block = standInField('address').terms!.exact(mask);
  if (block instanceof Uint8Array) throw illegalArgument(`Expected [ip/prefix] but was [${mask}]`);
  const from = block.lower?.some((byte) => byte !== 0) ? block.lower : undefined;
  return { key: key ?? mask, from, to: block.upper && following(block.upper) };
}

function addressOf(text: string | undefined): Uint8Array | undefined {
  const address = text === undefined ? undefined : standInField('address').terms!.exact(text);
  if (address === undefined || address instanceof Uint8Array) return address;
  throw illegalArgument(`'${text}' is not an IP string literal.`);
}

/** Undefined after the last address. */
function following(address: Uint8Array): Uint8Array | undefined {
  const next = Uint8Array.from(address);
  for (let i = next.length - 1; i >= 0; i--) {
    if (next[i]++ < 0xff) return next;
  }
  return undefined;
}

function show(range: AddressRange, place: number): ShownRange {
  const [from, to] = [range.from, range.to].map((end) => end && standInField('address').terms!.display(end));
  return { place, key: range.key ?? `${from ?? '*'}-${to ?? '*'}`, ends: { from, to } };
}

function compare(a: AddressRange, b: AddressRange): number {
  const byStart = a.from && b.from ? Buffer.compare(a.from, b.from) : Number(!b.from) - Number(!a.from);
  return byStart || (a.to && b.to ? Buffer.compare(a.to, b.to) : Number(!a.to) - Number(!b.to));
}
