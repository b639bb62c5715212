import { Action, type WriteItem } from '#proto/v1/documents.js';
import { toFailure } from '#shared/errors/error.js';
import type { Access } from '#shared/security/access/access.js';
import type { IndexRight } from '#shared/security/access/privileges.js';
import type { Bulk } from './bulk.js';

/** Fails the items that the caller may not write. */
export function refuseForbidden(bulk: Bulk, access: Access | undefined): void {
  if (access === undefined) return;
  refuseWithout('write', bulk, access, () => true);
  refuseWithout('read', bulk, access, revealsDocument);
}

function refuseWithout(right: IndexRight, bulk: Bulk, access: Access, needsIt: (item: WriteItem) => boolean): void {
  if (access.scopeOf(right) === undefined) return;
  const allows = access.allowing(right);
  let allowed: string | undefined;
  bulk.forEachPending((item, slot) => {
    if (item.index === allowed || !needsIt(item)) return;
    if (allows(item.index)) allowed = item.index;
    else bulk.fail(slot, toFailure(access.denial(right, item.index)));
  });
}

/** A script can put what it reads into an error. */
function revealsDocument({ action, update }: WriteItem): boolean {
  return action === Action.UPDATE && (update?.script !== undefined || update?.returnSource?.disabled === false);
}
