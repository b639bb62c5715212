import type { IndexState } from '#proto/internal/state.js';
import { PleiadError } from '#shared/errors/error.js';

const verdicts = new WeakMap<IndexState, boolean>();

export function requiresRouting(index: IndexState): boolean {
  let verdict = verdicts.get(index);
  if (verdict === undefined) {
    const mapping = JSON.parse(index.mapping || '{}') as { _routing?: { required?: boolean } };
    verdict = mapping._routing?.required === true;
    verdicts.set(index, verdict);
  }
  return verdict;
}

export function routingMissing({ name, uuid }: IndexState, id: string): PleiadError {
  const details = { index_uuid: uuid, index: name };
  return new PleiadError(400, 'routing_missing_exception', `routing is required for [${name}]/[${id}]`, { details });
}
