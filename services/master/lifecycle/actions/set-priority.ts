import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import type { Action } from '../action.js';
import { changeSettings, readAtLeast } from './settings.js';

export const setPriority: Action = {
  name: 'set_priority',
  phases: ['hot', 'warm', 'cold'],
  steps(options) {
    const settings = { [indexAllocationSettings.priority.key]: readAtLeast(options, 'priority', 0) ?? null };
    return [{ name: 'set_priority', apply: (subject) => ({ state: changeSettings(subject, settings) }) }];
  },
};
