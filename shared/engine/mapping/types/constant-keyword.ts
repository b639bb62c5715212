import { illegalArgument } from '#shared/errors/common.js';
import { checkTermLength } from '../../analysis/term-bytes.js';
import { BARE_TERMS } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType } from '../field-type.js';
import { textTerms } from './text-terms.js';

const SHAPE = { ...BARE_TERMS, ordinals: true };

/** A keyword that every document has, whether or not its source says so. One term in a dense column takes no room. */
export function constantKeywordField(parameters: FieldParameters): FieldType {
  const { name, type } = parameters;
  const constant = parameters.string('value', '');
  if (constant === '') throw mapperParsing(`[constant_keyword] field [${name}] requires a [value] in its mapping`);
  checkTermLength(constant);
  return {
    name,
    type,
    searchable: true,
    hasColumn: true,
    terms: textTerms(SHAPE),
    constant,
    index(value) {
      if (value.toString() === constant) return;
      const problem = `only accepts values that are equal to the value defined in the mappings [${constant}]`;
      throw illegalArgument(`[constant_keyword] field [${name}] ${problem}, but got [${value}]`);
    },
  };
}
