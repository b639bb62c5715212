import type { ClusterState } from '#proto/internal/state.js';
import { IndexServiceDefinition } from '#proto/v1/indices.js';
import type { LifecycleProgress } from '#proto/v1/lifecycle.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import { calledAsSystem } from '#shared/security/access/admit.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { hasType } from '#shared/errors/error.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { lifecycleClusterSettings } from '#shared/settings/lifecycle-settings.js';
import type { MasterContext } from '../context.js';
import type { Watcher } from '../watchers/watcher.js';
import type { WorkStep } from './action.js';
import { advance, conclude, currentStep, fail, type Managed, managed, stay } from './progress.js';

/** Counted for each kind of step apart, so that slow merges hold up no rollover. */
const CONCURRENT_WORK_MAX = 8;

type Change = (subject: Managed) => ClusterState;

/** What a leader remembers. None of it is needed by the next one, which finds all progress in the cluster state. */
class Tenure {
  /** The uuids of the indices with a step under way. */
  readonly busy = new Set<string>();
  /** By step name. */
  readonly working = new Map<string, number>();
  /** Steps that have failed, or were not due, since the last poll. */
  resting = new WeakSet<LifecycleProgress>();
}

/** Takes each managed index through its policy: after every commit, and at every poll. */
export class LifecycleRunner implements Watcher {
  private tenure = new Tenure();
  private poll: { readonly intervalMs: number; readonly timer: Timer } | undefined;

  constructor(private readonly context: MasterContext) {}

  observe(state: ClusterState): void {
    if (state.lifecyclePolicies.size === 0) return;
    this.schedulePoll(clusterSettings(state).get(lifecycleClusterSettings.pollIntervalMs));
    const facts = this.context.facts();
    for (const index of state.indices.values()) {
      const subject = this.tenure.busy.has(index.uuid) ? undefined : managed(state, index, facts);
      if (subject !== undefined && this.isDue(subject)) void this.takeStep(subject);
    }
  }

  reset(): void {
    this.poll?.timer.cancel();
    this.poll = undefined;
    this.tenure = new Tenure();
  }

  private schedulePoll(intervalMs: number): void {
    if (this.poll?.intervalMs === intervalMs) return;
    this.poll?.timer.cancel();
    const timer = this.context.runtime.clock.after(intervalMs, () => {
      this.poll = undefined;
      this.tenure.resting = new WeakSet();
      this.lookAgain();
    });
    this.poll = { intervalMs, timer };
  }

  private lookAgain(): void {
    const { state } = this.context.leadership;
    if (state !== undefined) this.observe(state);
  }

  private isDue(subject: Managed): boolean {
    const { resting, working } = this.tenure;
    if (resting.has(subject.progress)) return false;
    const step = currentStep(subject.progress);
    if (step && 'perform' in step) return (working.get(step.name) ?? 0) < CONCURRENT_WORK_MAX;
    return attempt(advance, subject) !== subject.state;
  }

  private async takeStep(subject: Managed): Promise<void> {
    const { tenure } = this;
    const { index, progress } = subject;
    const step = currentStep(progress);
    tenure.busy.add(index.uuid);
    try {
      const change = step && 'perform' in step ? await this.perform(step, subject) : advance;
      if (tenure !== this.tenure) return;
      // Most polls find that nothing is due, and cost no change of state.
      if (change === stay && stay(subject) === subject.state) tenure.resting.add(progress);
      else await this.commit(subject, change);
    } catch (error) {
      if (!hasType(error, 'not_master_exception')) this.warn(subject, error);
      return;
    } finally {
      tenure.busy.delete(index.uuid);
    }
    if (tenure === this.tenure) this.lookAgain();
  }

  /** Does the step's work, and says what follows from it. */
  private async perform(step: WorkStep, subject: Managed): Promise<Change> {
    const { transport, view } = this.context;
    const { working } = this.tenure;
    const count = (change: number): unknown => working.set(step.name, (working.get(step.name) ?? 0) + change);
    count(1);
    try {
      const indices = calledAsSystem(serviceOfRole(IndexServiceDefinition, 'coordinator', transport, view));
      const done = await step.perform(subject, indices);
      return done === undefined ? stay : (latest) => conclude(latest, done);
    } catch (error) {
      return (latest) => fail(latest, error);
    } finally {
      count(-1);
    }
  }

  /** Drops the change if the index has meanwhile been deleted, or has left its step or its policy. */
  private async commit(started: Managed, change: Change): Promise<void> {
    const { name, uuid, lifecycle } = started.index;
    await this.context.leadership.submit(`lifecycle [${name}]`, (state) => {
      const index = state.indices.get(name);
      if (index?.uuid !== uuid || index.lifecycle !== lifecycle) return state;
      const subject = managed(state, index, this.context.facts());
      if (subject?.policy !== started.policy) return state;

      const next = attempt(change, subject);
      const reached = next.indices.get(name)?.lifecycle;
      if (reached !== undefined && (change === stay || reached.failure)) this.tenure.resting.add(reached);
      if (reached?.failure && !lifecycle?.failure) this.warn(subject, reached.failure);
      return next;
    });
  }

  private warn({ index, progress }: Managed, error: unknown): void {
    this.context.runtime.log.warn({ err: error }, `lifecycle step [${progress.step}] of index [${index.name}] failed`);
  }
}

function attempt(change: Change, subject: Managed): ClusterState {
  try {
    return change(subject);
  } catch (error) {
    return fail(subject, error);
  }
}
