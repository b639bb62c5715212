import { Action, type Condition, VersionType, type WriteItem } from '#proto/v1/documents.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { PleiadError } from '#shared/errors/error.js';

const ID_BYTES_MAX = 512;
/** A UTF-16 code unit takes three bytes at most. */
const ID_LENGTH_SURELY_FITTING = ID_BYTES_MAX / 3;

/** What is wrong with an item, as far as can be told without its index. */
export function faultOf(item: WriteItem): PleiadError | undefined {
  if (item.id === '') return illegalArgument('if _id is specified it must not be empty');
  const problem = actionProblem(item) ?? idProblem(item) ?? (item.condition && conditionProblem(item, item.condition));
  return problem === undefined ? undefined : validationFailed(problem);
}

function actionProblem({ action, index, id, source, pipeline, update }: WriteItem): string | undefined {
  if (index === '') return 'index is missing';
  if (action === Action.INDEX || action === Action.CREATE) return source.length === 0 ? 'source is missing' : undefined;
  if (action !== Action.UPDATE && action !== Action.DELETE) return 'action is missing';
  if (id === undefined) return 'id is missing';
  if (pipeline !== undefined && pipeline !== '_none') return 'only index and create operations take a [pipeline]';
  if (action === Action.DELETE) return undefined;
  if (update?.script === undefined) return source.length === 0 ? 'script or doc is missing' : undefined;
  if (source.length > 0) return "can't provide both script and doc";
  return update.docAsUpsert ? 'doc must be specified if doc_as_upsert is enabled' : undefined;
}

function idProblem({ id }: WriteItem): string | undefined {
  if (id === undefined) return undefined;
  // Lone surrogates have no UTF-8, so ids that differ only in them would be stored as one.
  if (!id.isWellFormed()) return 'id must be valid Unicode';
  if (id.length <= ID_LENGTH_SURELY_FITTING) return undefined;
  const bytes = Buffer.byteLength(id);
  if (bytes <= ID_BYTES_MAX) return undefined;
  return `id [${id}] is too long, must be no longer than ${ID_BYTES_MAX} bytes but was: ${bytes}`;
}

function conditionProblem(item: WriteItem, condition: Condition): string | undefined {
  const isVersioned = condition.version !== undefined || condition.versionType !== VersionType.UNSPECIFIED;
  const isCompared = condition.ifSeqNo !== undefined || condition.ifPrimaryTerm !== undefined;
  if (!isVersioned && !isCompared) return undefined;
  if (isVersioned && isCompared) return 'compare and write operations can not use versioning';
  const problem = isVersioned ? versionProblem(item, condition) : comparisonProblem(item, condition);
  return problem ?? (item.id === undefined ? 'an id must be provided if version type or value are set' : undefined);
}

function versionProblem({ action }: WriteItem, { version, versionType }: Condition): string | undefined {
  const isInternal = versionType === VersionType.UNSPECIFIED;
  if (action === Action.CREATE) {
    const rule = isInternal ? 'do not support explicit versions' : 'only support internal versioning';
    return `create operations ${rule}. use index instead`;
  }
  const typeName = isInternal ? 'INTERNAL' : VersionType[versionType];
  if (action === Action.UPDATE && !isInternal) return `version type [${typeName}] is not supported by the update API`;
  if (version !== undefined && version >= (isInternal ? 1 : 0)) return undefined;
  return `illegal version value [${version ?? 'none'}] for version type [${typeName}]`;
}

function comparisonProblem({ action, update }: WriteItem, { ifSeqNo, ifPrimaryTerm }: Condition): string | undefined {
  if (action === Action.CREATE) return 'create operations do not support compare and set. use index instead';
  if (ifSeqNo === undefined) return `ifSeqNo is unassigned, but primary term is [${ifPrimaryTerm}]`;
  if (ifSeqNo < 0) return `sequence numbers must be non negative. got [${ifSeqNo}]`;
  if (ifPrimaryTerm === undefined || ifPrimaryTerm < 1) {
    return `ifSeqNo is set, but primary term is [${ifPrimaryTerm ?? 0}]`;
  }
  const mayInsert = update !== undefined && (update.docAsUpsert || update.upsert !== undefined);
  return mayInsert ? 'compare and write operations can not be used with upsert' : undefined;
}
