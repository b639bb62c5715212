// How an index moves through its policy. All of this is pure: the runner decides when, and commits.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { type LifecyclePhase, type LifecyclePolicy, LifecycleProgress } from '#proto/v1/lifecycle.js';
import { agedFromMs, createdAtMs, dateInNameMs, policyNameOf } from '#shared/cluster/lifecycle.js';
import { indexSettings, withIndex } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { lifecycleSettings } from '#shared/settings/lifecycle-settings.js';
import type { Facts } from '../allocation/facts.js';
import type { Outcome, Step, Subject } from './action.js';
import { minAgeMs, PHASE_NAMES, phasesOf, type PlannedStep, stepsOf } from './policy.js';

export interface Managed extends Subject {
  readonly policy: LifecyclePolicy;
}

/** Undefined if no policy applies to the index now. Its progress is in line with the policy's latest version. */
export function managed(state: ClusterState, index: IndexState, facts: Facts): Managed | undefined {
  const policy = state.lifecyclePolicies.get(policyNameOf(index));
  if (policy === undefined || state.lifecycleStopped) return undefined;
  const subject = { state, index, facts, policy, progress: index.lifecycle ?? newProgress(index, facts.nowMs) };
  return { ...subject, progress: followPolicy(subject) };
}

/** Undefined between phases. */
export function currentStep(progress: LifecycleProgress): Step | undefined {
  return planOf(progress).find((planned) => isAt(progress, planned))?.step;
}

/** Applies the current step, or enters the next phase if that is due. Returns the same state if nothing changes. */
export function advance(subject: Managed): ClusterState {
  const step = currentStep(subject.progress);
  if (step === undefined) return withProgress(subject.state, subject.index.name, nextPhase(subject));
  return 'apply' in step ? conclude(subject, step.apply(subject)) : subject.state;
}

/** Records what came of the current step. */
export function conclude({ state, index, progress, facts }: Subject, outcome: Outcome): ClusterState {
  const next =
    outcome.waiting === undefined
      ? moveTo({ ...progress, ...outcome.noted }, stepAfter(progress, outcome), facts.nowMs)
      : waitingFor(progress, outcome.waiting);
  return withProgress(outcome.state ?? state, outcome.successor ?? index.name, next);
}

/** For a step whose work has found that it is not due. */
export function stay({ state, index, progress }: Subject): ClusterState {
  return withProgress(state, index.name, waitingFor(progress, ''));
}

export function fail({ state, index, progress }: Subject, error: unknown): ClusterState {
  const retries = progress.retries + Number(progress.failure !== undefined);
  return withProgress(state, index.name, { ...progress, waiting: '', failure: toFailure(error), retries });
}

/** Does nothing if the index is gone. */
function withProgress(state: ClusterState, name: string, lifecycle: LifecycleProgress): ClusterState {
  const index = state.indices.get(name);
  return index === undefined || index.lifecycle === lifecycle ? state : withIndex(state, { ...index, lifecycle });
}

function newProgress(index: IndexState, nowMs: number): LifecycleProgress {
  const times = { phaseAtMs: nowMs, actionAtMs: nowMs, stepAtMs: nowMs };
  return LifecycleProgress.create({ ...times, agedFromMs: createdAtMs(index) });
}

/**
 * A changed policy applies at once if it still has the current step. If not, the phase ends as it began, so that no
 * action is left half done; unless its step has failed, in which case the change is taken to be the cure.
 */
function followPolicy(subject: Managed): LifecycleProgress {
  const { index, progress, policy, facts } = subject;
  const isCurrent = progress.policy === policyNameOf(index) && progress.policyVersion === policy.version;
  if (isCurrent || progress.step === '') return progress;
  const adopted = adopt(subject, policy.phases.get(progress.phase));
  if (currentStep(adopted) !== undefined) return adopted;
  return progress.failure === undefined ? progress : moveTo(adopted, planOf(adopted).at(0), facts.nowMs);
}

function adopt({ index, progress, policy }: Managed, definition: LifecyclePhase | undefined): LifecycleProgress {
  const source = {
    policy: policyNameOf(index),
    policyVersion: policy.version,
    policyModifiedAtMs: policy.modifiedAtMs,
  };
  return { ...progress, ...source, definition };
}

function nextPhase(subject: Managed): LifecycleProgress {
  const { index, progress, policy, facts } = subject;
  checkDatedName(index);
  const reached = PHASE_NAMES.findIndex((name) => name === progress.phase);
  const [phase, definition] = phasesOf(policy).find(([name]) => PHASE_NAMES.indexOf(name) > reached) ?? [];
  if (phase === undefined || definition === undefined) return waitingFor(progress, '');
  if (Math.max(0, facts.nowMs - agedFromMs(index)) < minAgeMs(definition)) return waitingFor(progress, '');
  const entered = { ...adopt(subject, definition), phase, phaseAtMs: facts.nowMs, actionAtMs: facts.nowMs };
  return moveTo(entered, stepsOf(definition).at(0), facts.nowMs);
}

function checkDatedName(index: IndexState): void {
  const { parseOriginationDate } = lifecycleSettings;
  if (!indexSettings(index).get(parseOriginationDate) || dateInNameMs(index.name) !== undefined) return;
  throw illegalArgument(`[${parseOriginationDate.key}] needs a name like [logs-2024.10.31-1], not [${index.name}]`);
}

function stepAfter(progress: LifecycleProgress, { jump }: Outcome): PlannedStep | undefined {
  const plan = planOf(progress);
  if (jump === 'start_of_action') return plan.find(({ action }) => action === progress.action);
  const rest = plan.slice(plan.findIndex((planned) => isAt(progress, planned)) + 1);
  return jump === 'next_action' ? rest.find(({ action }) => action !== progress.action) : rest.at(0);
}

function moveTo(progress: LifecycleProgress, planned: PlannedStep | undefined, nowMs: number): LifecycleProgress {
  const action = planned?.action ?? '';
  const actionAtMs = action === progress.action ? progress.actionAtMs : nowMs;
  return {
    ...waitingFor(progress, ''),
    action,
    actionAtMs,
    step: planned?.step.name ?? '',
    stepAtMs: nowMs,
    retries: 0,
  };
}

function waitingFor(progress: LifecycleProgress, waiting: string): LifecycleProgress {
  const isSame = progress.waiting === waiting && progress.failure === undefined;
  return isSame ? progress : { ...progress, waiting, failure: undefined };
}

function planOf({ definition }: LifecycleProgress): readonly PlannedStep[] {
  return definition === undefined ? [] : stepsOf(definition);
}

function isAt(progress: LifecycleProgress, { action, step }: PlannedStep): boolean {
  return action === progress.action && step.name === progress.step;
}
