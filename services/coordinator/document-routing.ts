import type { IndexState } from '#proto/internal/state.js';
import { illegalArgument } from '#shared/errors/common.js';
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

/** The routing of a document that is reached by `name`, which may be an alias of the index. */
export function routingThrough(index: IndexState, name: string, given: string | undefined): string | undefined {
  const own = index.aliases.get(name)?.indexRouting;
  if (own === undefined || given === undefined || own === given) return own ?? given;
  throw illegalArgument(
    `Alias [${name}] has index routing associated with it [${own}], and was provided with routing value ` +
      `[${given}], rejecting operation`,
  );
}
