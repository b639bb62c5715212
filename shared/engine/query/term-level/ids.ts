import { ID } from '../../segment/metadata-fields.js';
import { objectQuery } from '../parser.js';
import { termSetQuery } from './multi-term.js';

export const ids = objectQuery((options, scope) => {
  const values = options.strings('values') ?? [];
  const wanted = values.map((id) => Buffer.from(id));
  return { ...termSetQuery(ID, wanted, scope), describe: () => `${ID}:(${values.join(' ')})` };
});
