import type { Action } from '../action.js';
import { allocate } from './allocate.js';
import { deleteIndex } from './delete.js';
import { forceMerge } from './force-merge.js';
import { readOnly } from './read-only.js';
import { rollover } from './rollover.js';
import { setPriority } from './set-priority.js';
import { shrink } from './shrink/shrink.js';

/** Within a phase, actions run in this order. Progress is stored by the names of actions and steps, so those stay. */
export const actions: readonly Action[] = [setPriority, rollover, readOnly, allocate, shrink, forceMerge, deleteIndex];
