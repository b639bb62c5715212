// How a field that is not mapped yet gets a definition from its first value.
import { isExactNumber, isObject, type JsonObject, type JsonScalar } from '#shared/json/json.js';
import { DEFAULT_DATE_FORMAT, dateFormatOf } from '#shared/time/date-format.js';
import type { DetectedType } from '../definition/dynamic-template.js';
import type { MappingTree } from '../tree.js';
import { isDecimal } from '../types/decimal.js';

const DYNAMIC_DATE_FORMATS = [DEFAULT_DATE_FORMAT, 'yyyy/MM/dd HH:mm:ss||yyyy/MM/dd||epoch_millis'];
const INTEGER = /^[-+]?\d+$/;

interface Detection {
  readonly detected: DetectedType;
  /** What holds unless a template matches. */
  readonly usual: { type: string; format?: string; fields?: JsonObject };
}

const OBJECT: Detection = { detected: 'object', usual: { type: 'object' } };
const BOOLEAN: Detection = { detected: 'boolean', usual: { type: 'boolean' } };
const LONG: Detection = { detected: 'long', usual: { type: 'long' } };
const DOUBLE: Detection = { detected: 'double', usual: { type: 'float' } };
const STRING: Detection = {
  detected: 'string',
  usual: { type: 'text', fields: { keyword: { type: 'keyword', ignore_above: 256 } } },
};

/** A number must come with its spelling. */
export function dynamicDefinition(
  tree: MappingTree,
  path: string,
  name: string,
  value: JsonScalar | JsonObject,
): JsonObject {
  const { detected, usual } = detect(tree, value);
  const template = tree.dynamicTemplates?.find((candidate) => candidate.matches(path, name, detected));
  if (template === undefined) return usual;
  const definition = template.definition(name, usual.type);
  return definition.type === 'date' ? { format: usual.format, ...definition } : definition;
}

function detect(tree: MappingTree, value: JsonScalar | JsonObject): Detection {
  if (isObject(value)) return OBJECT;
  if (typeof value === 'boolean') return BOOLEAN;
  if (typeof value === 'number' || isExactNumber(value)) return detectNumber(value.toString());
  // A number is never a date, though a format may read it as a year or as milliseconds.
  if (isDecimal(value)) return tree.numericDetection ? detectNumber(value) : STRING;
  if (tree.dateDetection === false || !/\d/.test(value)) return STRING;
  const formats = tree.dynamicDateFormats ?? DYNAMIC_DATE_FORMATS;
  const format = formats.find((candidate) => !Number.isNaN(dateFormatOf(candidate).tryParse(value)));
  return format === undefined ? STRING : { detected: 'date', usual: { type: 'date', format } };
}

function detectNumber(spelling: string): Detection {
  if (!INTEGER.test(spelling)) return DOUBLE;
  const fitsLong = spelling.length <= 20 && BigInt.asIntN(64, BigInt(spelling)) === BigInt(spelling);
  return fitsLong ? LONG : DOUBLE;
}
