// Some of the ingest processors, as functions for a pipeline's scripts.
import { PleiadError } from '#shared/errors/error.js';
import { parseExact } from '#shared/json/parse.js';
import { parseBytes } from '#shared/settings/units.js';
import { urlDecode } from '#shared/text/url-decode.js';
import { badArgument } from '../errors.js';
import { meter } from '../meter.js';
import { asString, cannotCast } from '../values/casts.js';
import { fromJson } from '../values/convert.js';
import { Dictionary } from '../values/dictionary.js';
import { charged, toText } from '../values/text.js';
import { longOf, type Value } from '../values/value.js';
import type { Classes } from './statics.js';

/** A script can catch what `convert` refuses. */
function ofText(convert: (text: string) => Value): (value: Value) => Value {
  return (value) => {
    try {
      return convert(charged(asString(value)));
    } catch (error) {
      throw error instanceof PleiadError ? badArgument(error.message) : error;
    }
  };
}

const readJson = ofText((text) => {
  // No value takes fewer than two characters.
  meter.allocateElements(text.length >>> 1);
  return fromJson(parseExact(text));
});

function addJsonToMap(map: Value, key: Value): Value {
  if (!(map instanceof Dictionary)) throw cannotCast(map, 'Map');
  const added = readJson(toText(map.get(key)));
  if (!(added instanceof Dictionary)) throw badArgument('cannot add non-map fields to root of document');
  for (const [name, value] of added.entries()) map.set(name, value);
  return null;
}

export const PROCESSOR_CLASSES: Classes = {
  Processors: () => ({
    methods: {
      bytes: ofText((text) => longOf(BigInt(parseBytes(text, 'Ingest Field')))),
      lowercase: ofText((text) => text.toLowerCase()),
      uppercase: ofText((text) => text.toUpperCase()),
      urlDecode: ofText(urlDecode),
      json: [(value) => readJson(toText(value)), addJsonToMap],
    },
  }),
};
