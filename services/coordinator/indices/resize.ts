import { CreateIndexRequest, type CreateIndexResponse, type ResizeRequest } from '#proto/v1/indices.js';
import { fromFailure } from '#shared/errors/error.js';
import { freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { addIndex } from './create.js';
import { finishWrites } from './open-close.js';

export async function resizeIndex(context: CoordinatorContext, request: ResizeRequest): Promise<CreateIndexResponse> {
  const target = request.target ?? CreateIndexRequest.create();
  // A write that began before the block could yet be acknowledged, and be missing from the target.
  await freshState(context, { local: false, masterTimeoutMs: target.timeouts?.masterTimeoutMs });
  const failure = (await finishWrites(context, target, [request.source])).at(0)?.reason;
  if (failure !== undefined) throw fromFailure(failure);
  return addIndex(context, target, (master) => master.resizeIndex(request));
}
