import { objectQuery } from '../parser.js';
import { everything, NOTHING } from '../query.js';

export const matchAll = objectQuery((_, { boost }) => everything(boost));

export const matchNone = objectQuery(() => NOTHING);
