// `fields`: values from `_source`, each as its field reads it.
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { asList, isScalar, type Json } from '#shared/json/json.js';
import { setMember } from '#shared/json/members.js';
import { plainPresenter } from '../mapping/types/presenter.js';
import type { SearchableShard } from '../query/context.js';
import { ID, INDEX, ROUTING } from '../segment/metadata-fields.js';
import type { Fetching, HitPart } from './hit-part.js';
import { valuesAt } from './source-values.js';

type ValuesOf = (fetching: Fetching) => Json[];

export const sourceFields: HitPart = ({ fields: requests = [] }, { context: { shard } }) => {
  if (requests.length === 0) return undefined;
  if (!shard.mapping.sourceEnabled) {
    const why = `since _source is disabled in the mappings for index [${shard.index}]`;
    throw illegalArgument(`Unable to retrieve the requested [fields] ${why}`);
  }
  const readers = new Map<string, ValuesOf>();
  for (const { pattern, format } of requests) {
    shard.checkpoint();
    for (const name of shard.mapping.names.matching(pattern)) readers.set(name, readerOf(name, format, shard));
  }
  return (fetching) => {
    for (const [name, valuesOf] of readers) {
      const values = valuesOf(fetching);
      if (values.length > 0) setMember(fetching.fields, name, values);
    }
  };
};

function readerOf(name: string, format: string | undefined, { mapping, index, nowMs }: SearchableShard): ValuesOf {
  if (name === ID) return ({ stored }) => [stored().id];
  if (name === ROUTING) return ({ stored }) => [stored().routing].filter((routing) => routing !== undefined);
  if (name === INDEX) return () => [index];
  const field = mapping.field(name)!;
  const present = (field.presenter ?? plainPresenter(field, asText))({ format, nowMs });
  const { constant } = field;
  if (constant !== undefined) return () => [constant];

  const paths = mapping.names.sourcePathsOf(name);
  const nullValue = mapping.names.definitionOf(name)?.nullValue;
  const shown = (value: Json): Json[] => {
    try {
      const given = value ?? nullValue;
      const result = given === undefined ? undefined : present(given);
      // A vector is shown as its elements.
      return asList(result);
    } catch (error) {
      // The document was let in, so this is a value that the field ignored.
      if (error instanceof PleiadError && error.status === 400) return [];
      throw error;
    }
  };
  return ({ source }) =>
    paths
      .flatMap((path) => valuesAt(source(), path, (array) => field.structured?.isOneValue?.(array) === true))
      .flatMap(shown);
}

function asText(value: Json): Json {
  return isScalar(value) ? value.toString() : value;
}
