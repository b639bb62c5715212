// A script that gives a score. It has `_score`, and functions that are made for scoring.
import { epochMsOf } from '#shared/script/library/dates.js';
import { asDouble, asString } from '#shared/script/values/casts.js';
import { toText } from '#shared/script/values/text.js';
import { Double, type Lambda, type Value } from '#shared/script/values/value.js';
import { parseDurationMs } from '#shared/settings/units.js';
import { DEFAULT_DATE_FORMAT, dateFormatOf } from '#shared/time/date-format.js';
import { haversine, parseDistance } from '../geo/distance.js';
import { parsePoint } from '../geo/point.js';
import type { SearchableShard } from '../query/context.js';
import type { Leaf } from '../segment/leaf.js';
import { decayCurve, type DecayShape } from './decay-curves.js';
import type { Doc } from './doc-values.js';
import { asPoint } from './geo-values.js';
import { randomScores } from './random-scores.js';
import { type ScriptSpec, searchScript } from './search-script.js';
import { VECTOR_MEASURES, vectorFunction } from './vector-values.js';

export interface ScoreScript {
  readonly needsScores: boolean;
  forLeaf(leaf: Leaf): (doc: number, score: number) => number;
}

export function scoreScript(spec: ScriptSpec, shard: SearchableShard): ScoreScript {
  const script = searchScript(spec, shard, { variables: ['_score', 'explanation'], functions: FUNCTIONS });
  return {
    needsScores: script.uses('_score'),
    forLeaf(leaf) {
      const run = script.forLeaf(leaf, asDouble);
      return (doc, _score) => run(doc, { _score });
    },
  };
}

/** How the arguments of a decay function are read. */
interface Space {
  length(length: Value): number;
  distanceFrom(origin: Value): (value: Value) => number;
}

const SPACES: Readonly<Record<string, Space>> = {
  Numeric: { length: asDouble, distanceFrom: (origin) => (value) => Math.abs(asDouble(value) - asDouble(origin)) },
  Date: {
    length: (length) => parseDurationMs(asString(length), 'scale'),
    distanceFrom(origin) {
      const originMs = dateFormatOf(DEFAULT_DATE_FORMAT).parse(asString(origin));
      return (value) => Math.abs(epochMsOf(value) - originMs);
    },
  },
  Geo: {
    length: (length) => parseDistance(asString(length)),
    distanceFrom(origin) {
      const { lat, lon } = parsePoint(asString(origin));
      return (value) => haversine(lat, lon, asPoint(value).lat, asPoint(value).lon);
    },
  },
};

/** Does the set-up again only when it is given other settings than the last time. */
function prepared<Ready>(prepare: (...settings: Value[]) => Ready): (...settings: Value[]) => Ready {
  let last: { settings: Value[]; ready: Ready } | undefined;
  return (...settings) => {
    if (!last?.settings.every((setting, i) => setting === settings[i]))
      last = { settings, ready: prepare(...settings) };
    return last.ready;
  };
}

function decayFunction(space: Space, shape: DecayShape): Lambda {
  const scorerOf = prepared((origin, scale, givenOffset, decay) => {
    const [distanceTo, offset] = [space.distanceFrom(origin), space.length(givenOffset)];
    const curve = decayCurve(shape, space.length(scale), offset, asDouble(decay));
    return (value: Value) => curve(Math.max(0, distanceTo(value) - offset));
  });
  return (origin, scale, offset, decay, value) => new Double(scorerOf(origin, scale, offset, decay)(value));
}

function randomFunction(doc: Doc): Lambda {
  const drawerOf = prepared((seed, field) =>
    randomScores(doc, toText(seed), field === null ? undefined : asString(field)),
  );
  return (seed, field = null) => new Double(drawerOf(seed, field)());
}

function sigmoid(value: number, pivot: number, exponent: number): Value {
  return new Double(value ** exponent / (pivot ** exponent + value ** exponent));
}

const FUNCTIONS = new Map<string, (doc: Doc) => Lambda>([
  ['saturation/2', () => (value, pivot) => sigmoid(asDouble(value), asDouble(pivot), 1)],
  ['sigmoid/3', () => (value, pivot, exponent) => sigmoid(asDouble(value), asDouble(pivot), asDouble(exponent))],
  ['randomScore/1', randomFunction],
  ['randomScore/2', randomFunction],
]);
for (const [name, space] of Object.entries(SPACES)) {
  FUNCTIONS.set(`decay${name}Gauss/5`, () => decayFunction(space, 'gauss'));
  FUNCTIONS.set(`decay${name}Exp/5`, () => decayFunction(space, 'exp'));
  FUNCTIONS.set(`decay${name}Linear/5`, () => decayFunction(space, 'linear'));
}
for (const [name, measure] of Object.entries(VECTOR_MEASURES))
  FUNCTIONS.set(`${name}/2`, (doc) => vectorFunction(measure, doc));
