import type { IndexLifecycle, LifecycleProgress } from '#proto/v1/lifecycle.js';
import { renderFailure } from '../../dialect/failure.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { formatDuration, formatInstant } from '../../reports/quantities.js';
import type { Route } from '../../route.js';
import { readLeaderWait, renderPhase } from './policies.js';

/** A moment under `name`, as the request wants moments shown. */
type Moment = (name: string, epochMs: number) => object;

export const explainLifecycle: Route = {
  endpoints: ['GET /:index/_ilm/explain'],
  prepare({ params }) {
    const request = {
      indices: readIndexSelector(params),
      onlyManaged: params.boolean('only_managed') ?? false,
      onlyErrors: params.boolean('only_errors') ?? false,
      freshness: readLeaderWait(params),
    };
    const human = params.boolean('human');
    const moment: Moment = (name, epochMs) => ({
      [name]: human ? formatInstant(epochMs) : undefined,
      [`${name}_millis`]: epochMs,
    });
    return async (backend, call) => {
      const { indices } = await backend.lifecycle.explain(request, call);
      return { json: { indices: Object.fromEntries(indices.map((each) => [each.index, renderIndex(each, moment)])) } };
    };
  },
};

function renderIndex(lifecycle: IndexLifecycle, moment: Moment): object {
  const { index, policy, progress } = lifecycle;
  if (policy === '') return { index, managed: false };
  const missing = { type: 'illegal_argument_exception', reason: `policy [${policy}] does not exist` };
  return {
    index,
    managed: true,
    policy,
    ...moment('index_creation_date', lifecycle.createdAtMs),
    ...moment('lifecycle_date', lifecycle.agedFromMs),
    age: formatDuration(lifecycle.ageMs),
    ...(progress && renderProgress(progress, moment)),
    ...(lifecycle.policyMissing && { step_info: missing }),
  };
}

function renderProgress(progress: LifecycleProgress, moment: Moment): object {
  const { definition } = progress;
  return {
    phase: progress.phase || 'new',
    ...moment('phase_time', progress.phaseAtMs),
    action: progress.action || 'complete',
    ...moment('action_time', progress.actionAtMs),
    ...renderStep(progress),
    ...moment('step_time', progress.stepAtMs),
    phase_execution: definition && {
      policy: progress.policy,
      phase_definition: renderPhase(definition),
      version: progress.policyVersion,
      modified_date_in_millis: progress.policyModifiedAtMs,
    },
  };
}

function renderStep({ step, waiting, failure, retries }: LifecycleProgress): object {
  const name = step || 'complete';
  if (failure === undefined) return { step: name, step_info: waiting === '' ? undefined : { message: waiting } };
  return {
    step: 'ERROR',
    failed_step: name,
    is_auto_retryable_error: true,
    failed_step_retry_count: retries,
    step_info: renderFailure(failure),
  };
}
