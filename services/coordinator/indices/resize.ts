import { CreateIndexRequest, type CreateIndexResponse, type ResizeRequest } from '#proto/v1/indices.js';
import type { CoordinatorContext } from '../context.js';
import { addIndex } from './create.js';

export async function resizeIndex(context: CoordinatorContext, request: ResizeRequest): Promise<CreateIndexResponse> {
  return addIndex(context, request.target ?? CreateIndexRequest.create(), (master) => master.resizeIndex(request));
}
