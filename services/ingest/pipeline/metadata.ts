// A document's destination, as the fields that processors see.
import { VersionType } from '#proto/v1/documents.js';
import type { WriteDestination } from '#proto/v1/pipelines.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type JsonObject } from '#shared/json/json.js';

export const METADATA_KEYS: ReadonlySet<string> = new Set([
  '_index',
  '_id',
  '_routing',
  '_version',
  '_version_type',
  '_if_seq_no',
  '_if_primary_term',
]);

const VERSION_TYPES = new Map([
  ['internal', VersionType.UNSPECIFIED],
  ['external', VersionType.EXTERNAL],
  ['external_gt', VersionType.EXTERNAL],
  ['external_gte', VersionType.EXTERNAL_GTE],
]);

export function metadataOf({ index, id, routing, condition }: WriteDestination): JsonObject {
  return {
    _index: index,
    _id: id,
    _routing: routing,
    _version: condition?.version,
    _version_type: condition?.versionType ? VersionType[condition.versionType].toLowerCase() : undefined,
    _if_seq_no: condition?.ifSeqNo,
    _if_primary_term: condition?.ifPrimaryTerm,
  };
}

export function destinationOf(metadata: JsonObject): WriteDestination {
  const typeName = textAt(metadata, '_version_type') ?? 'internal';
  const versionType = VERSION_TYPES.get(typeName);
  if (versionType === undefined) throw illegalArgument(`No version type match [${typeName}]`);
  const version = integerAt(metadata, '_version');
  const ifSeqNo = integerAt(metadata, '_if_seq_no');
  const ifPrimaryTerm = integerAt(metadata, '_if_primary_term');
  const hasCondition = versionType !== VersionType.UNSPECIFIED || (version ?? ifSeqNo ?? ifPrimaryTerm) !== undefined;
  return {
    index: textAt(metadata, '_index') ?? '',
    id: textAt(metadata, '_id'),
    routing: textAt(metadata, '_routing') || undefined,
    condition: hasCondition ? { version, versionType, ifSeqNo, ifPrimaryTerm } : undefined,
  };
}

function textAt(metadata: JsonObject, key: string): string | undefined {
  const value = metadata[key] ?? undefined;
  if (value === undefined || isScalar(value)) return value?.toString();
  throw illegalArgument(`[${key}] must be a single value`);
}

function integerAt(metadata: JsonObject, key: string): number | undefined {
  const text = textAt(metadata, key);
  if (text === undefined) return undefined;
  if (/^-?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw illegalArgument(`[${key}] must be a whole number below 2^53, not [${text}]`);
}
