// From a policy as it is stored to the steps that it stands for.
import type { LifecyclePhase, LifecyclePolicy } from '#proto/v1/lifecycle.js';
import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseJson } from '#shared/json/parse.js';
import { parseDurationMs } from '#shared/settings/units.js';
import type { PhaseName, Step } from './action.js';
import { actions } from './actions/registry.js';

export const PHASE_NAMES: readonly PhaseName[] = ['hot', 'warm', 'cold', 'delete'];

export interface PlannedStep {
  readonly action: string;
  readonly step: Step;
}

const plans = new WeakMap<LifecyclePhase, readonly PlannedStep[]>();

/** In the order in which they are taken. */
export function stepsOf(phase: LifecyclePhase): readonly PlannedStep[] {
  let plan = plans.get(phase);
  if (plan === undefined) {
    plan = actions.flatMap((action) => {
      const json = phase.actions.get(action.name);
      if (json === undefined) return [];
      const options = new ObjectReader(action.name, parseJson(json), illegalArgument);
      const steps = action.steps(options);
      options.finish();
      return steps.map((step) => ({ action: action.name, step }));
    });
    plans.set(phase, plan);
  }
  return plan;
}

export function minAgeMs({ minAge }: LifecyclePhase): number {
  return minAge === '' ? 0 : parseDurationMs(minAge, 'min_age');
}

/** The phases that the policy has, in order. */
export function phasesOf(policy: LifecyclePolicy): [PhaseName, LifecyclePhase][] {
  return PHASE_NAMES.flatMap((name) => {
    const phase = policy.phases.get(name);
    return phase === undefined ? [] : [[name, phase]];
  });
}

export function validatePolicy(policy: LifecyclePolicy): void {
  const unknown = [...policy.phases.keys()].find((name) => !PHASE_NAMES.some((known) => known === name));
  if (unknown !== undefined) {
    throw illegalArgument(`lifecycle phase [${unknown}] is not supported: the phases are [${PHASE_NAMES.join(', ')}]`);
  }
  let reachedMs = 0;
  for (const [name, phase] of phasesOf(policy)) {
    validateActions(name, phase);
    const ageMs = minAgeMs(phase);
    if (ageMs !== 0 && ageMs < reachedMs) {
      throw illegalArgument(`the [min_age] of phase [${name}] is negative, or less than that of an earlier phase`);
    }
    reachedMs = Math.max(reachedMs, ageMs);
  }
}

function validateActions(phaseName: PhaseName, phase: LifecyclePhase): void {
  for (const name of phase.actions.keys()) {
    const action = actions.find((known) => known.name === name);
    if (action === undefined) {
      const supported = actions.map((known) => known.name).join(', ');
      throw illegalArgument(`lifecycle action [${name}] is not supported: the actions are [${supported}]`);
    }
    if (!action.phases.includes(phaseName)) {
      throw illegalArgument(`invalid action [${name}] defined in phase [${phaseName}]`);
    }
    if (phaseName === 'hot' && action.endsWrites && !phase.actions.has('rollover')) {
      throw illegalArgument(`in the [hot] phase, the [${name}] action needs a [rollover] action before it`);
    }
  }
  stepsOf(phase);
}
