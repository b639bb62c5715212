// What `_data_stream_timestamp` asks of a mapping and of its documents.
import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type JsonObject } from '#shared/json/json.js';
import { mapperParsing } from './errors.js';
import type { ObjectNode } from './tree.js';

export const TIMESTAMP_FIELD = '@timestamp';

const SUBJECT = `data stream timestamp field [${TIMESTAMP_FIELD}]`;

export function checkTimestampField(root: ObjectNode): void {
  const node = root.children.get(TIMESTAMP_FIELD);
  if (node === undefined) throw illegalArgument(`${SUBJECT} does not exist`);
  if (node.kind !== 'field' || !['date', 'date_nanos'].includes(node.field.type)) {
    const type = node.kind === 'field' ? node.field.type : 'object';
    throw illegalArgument(`${SUBJECT} is of type [${type}], but [date,date_nanos] is expected`);
  }
  if (!node.field.hasColumn) throw illegalArgument(`${SUBJECT} doesn't have doc values`);
  // Either would let in a document that has no time of its own.
  if (node.ignoreMalformed || node.nullValue !== undefined) {
    throw illegalArgument(`${SUBJECT} may have neither [ignore_malformed] nor [null_value]`);
  }
}

export function checkTimestamp(document: JsonObject): void {
  const given = document[TIMESTAMP_FIELD];
  const value = Array.isArray(given) && given.length === 1 ? given[0] : given;
  if (isScalar(value)) return;
  const problem = value === undefined || value === null ? 'is missing' : 'must have a single value';
  throw mapperParsing('failed to parse', illegalArgument(`${SUBJECT} ${problem}`));
}
