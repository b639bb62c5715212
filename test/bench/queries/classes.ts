import { logClasses } from './log-classes.js';
import type { QueryClass } from './query-class.js';
import { textClasses } from './text-classes.js';

export const queryClasses: readonly QueryClass[] = [...textClasses, ...logClasses];
