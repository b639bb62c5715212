import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { badArgument } from '#shared/script/errors.js';
import { asDouble, cannotCast } from '#shared/script/values/casts.js';
import { toText } from '#shared/script/values/text.js';
import type { Value } from '#shared/script/values/value.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { SearchableShard } from '../query/context.js';
import { parseScript, type ScriptSpec, searchScript } from '../script/search-script.js';
import type { SortSpec } from '../search/search-spec.js';
import { readNestedSort } from './nested-spec.js';
import { readReal } from './plain-keys.js';
import type { SortKey } from './sort-key.js';

export const SCRIPT = '_script';

/** No safe integer, so equal ranks are told apart by their values. */
const UNRANKED = 0.5;
const KEY_CHARS_MAX = 32_766;

export interface ScriptSort {
  readonly script: ScriptSpec;
  readonly type: 'number' | 'string';
}

export function parseScriptSort(options: Json): SortSpec {
  const reader = new ObjectReader(SCRIPT, options);
  const script = parseScript(reader.value('script') ?? reader.missing('script'));
  const type = reader.choice('type', ['number', 'string']) ?? reader.missing('type');
  const descending = reader.choice('order', ['asc', 'desc']) === 'desc';
  const mode =
    reader.choice('mode', type === 'string' ? ['min', 'max'] : ['min', 'max', 'sum', 'avg', 'median']) ??
    (descending ? 'max' : 'min');
  const nested = readNestedSort(reader);
  reader.finish();
  return {
    field: SCRIPT,
    descending,
    missing: '_last',
    mode,
    unmappedType: undefined,
    script: { script, type },
    nested,
  };
}

/** What differs between sorting by numbers and by strings. Ranks and orders are ascending. */
interface Kind<Key> extends Pick<SortKey<Key>, 'compare' | 'toWire' | 'parse'> {
  convert(result: Value): Key;
  rank(key: Key): number;
}

const NUMBERS: Kind<number> = {
  convert(result) {
    const number = asDouble(result);
    return Number.isNaN(number) ? Infinity : number;
  },
  rank: (key) => key,
  compare: (a, b) => Number(a > b) - Number(a < b),
  toWire: (real) => ({ real }),
  parse: readReal,
};

const STRINGS: Kind<Buffer> = {
  convert(result) {
    if (result === null) throw cannotCast(result, 'String');
    const text = toText(result);
    if (text.length > KEY_CHARS_MAX) throw badArgument(`a string to sort by has at most [${KEY_CHARS_MAX}] characters`);
    return Buffer.from(text);
  },
  rank: () => UNRANKED,
  compare: (a, b) => a.compare(b),
  toWire: (term) => ({ term, text: term.toString() }),
  parse: (value) => Buffer.from(String(value ?? '')),
};

export function scriptKey({ script, type }: ScriptSort, descending: boolean, shard: SearchableShard): SortKey {
  return type === 'number' ? keyOf(NUMBERS, script, descending, shard) : keyOf(STRINGS, script, descending, shard);
}

function keyOf<Key>(kind: Kind<Key>, spec: ScriptSpec, descending: boolean, shard: SearchableShard): SortKey<Key> {
  const script = searchScript(spec, shard, { variables: ['_score'] });
  const needsScores = script.uses('_score');
  const sign = descending ? -1 : 1;
  const rankOf = (key: Key): number => sign * kind.rank(key);
  return {
    needsScores,
    favoursLate: false,
    forLeaf(leaf, scores) {
      const run = script.forLeaf(leaf, kind.convert);
      let [first, lastDoc] = [0, -1];
      let lastKey: Key;
      // A rank and a value must agree even if the script is random, so it runs once for both.
      const value = (doc: number): Key => {
        if (first + doc === lastDoc) return lastKey;
        lastDoc = first + doc;
        return (lastKey = run(
          lastDoc,
          needsScores ? { _score: Math.fround(shard.workspace.f64[(scores >>> 3) + doc]) } : undefined,
        ));
      };
      return {
        bestRank: () => -Infinity,
        load: (window) => void (first = window * WINDOW_DOCS),
        rank: (doc) => rankOf(value(doc)),
        value,
        rankOf,
      };
    },
    compare: (a, b) => sign * kind.compare(a, b),
    toWire: kind.toWire,
    parse: kind.parse,
  };
}
