import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
import { blockSettings } from '#shared/settings/index-settings.js';
import type { Action, Step, Subject } from '../action.js';
import { changeSettings } from './settings.js';

export const blockWrites: Step = {
  name: 'readonly',
  apply(subject) {
    const waiting = stillWrittenTo(subject);
    return waiting ? { waiting } : { state: changeSettings(subject, { [blockSettings.write.key]: true }) };
  },
};

export const readOnly: Action = {
  name: 'readonly',
  phases: ['hot', 'warm', 'cold'],
  endsWrites: true,
  steps: () => [blockWrites],
};

/** A reason to wait, if the index takes a data stream's writes. */
export function stillWrittenTo({ state, index }: Subject): string | undefined {
  const stream = dataStreamOf(state, index.name);
  if (stream?.writeIndex?.name !== index.name) return undefined;
  return `[${index.name}] is the write index of data stream [${stream.name}]: waiting for a rollover`;
}
