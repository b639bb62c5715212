// Update and delete by query. Each write holds only if its document is still as the search saw it.
import { Action, VersionType, type WriteItem } from '#proto/v1/documents.js';
import type { DeleteByQueryRequest, UpdateByQueryRequest } from '#proto/v1/reindex.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { CoordinatorContext } from '../context.js';
import { countSlices, namesOf, optionProblems, readBody } from './check-options.js';
import type { Found, Job } from './job.js';
import { localOptions, localSource } from './local-source.js';
import { type Transformed, transformOf } from './transform.js';

const NO_SOURCE = Buffer.alloc(0);
const FIXED_MEMBERS = ['index', 'id', 'routing', 'version'] as const;

export function planUpdate(context: CoordinatorContext, request: UpdateByQueryRequest): Job {
  const { script, pipeline } = request;
  const options = localOptions(context, request.options);
  const body = readBody(options);
  const problems = optionProblems(options, body);
  if (body._source === false) problems.push('_source:false is not supported in this context');
  if (problems.length > 0) throw validationFailed(...problems);
  const transform = transformOf(context, script);

  const writesOf = (found: Found, document: Transformed): WriteItem[] => {
    const changed = FIXED_MEMBERS.find((member) => document[member] !== found[member]);
    if (changed !== undefined) throw illegalArgument(`Modifying [_${changed}] not allowed`);
    if (document.op === 'noop') return [];
    return [
      document.op === 'delete'
        ? writeTo(found, Action.DELETE)
        : writeTo(found, Action.INDEX, document.source, pipeline),
    ];
  };
  return {
    action: 'indices:data/write/update/byquery',
    description: `update-by-query ${namesOf(options)}`,
    options,
    source: localSource(context),
    body: { ...body, seq_no_primary_term: true, version: script !== undefined },
    slices: countSlices(context.view.state, options),
    toWrites: async (found, call) => (await transform(found, call)).flatMap((each, i) => writesOf(found[i], each)),
  };
}

export function planDelete(context: CoordinatorContext, request: DeleteByQueryRequest): Job {
  const options = localOptions(context, request.options);
  const body = readBody(options);
  const problems = optionProblems(options, body);
  if (!body.query) problems.push('query is missing');
  if (!options.search?.indices?.expressions.length)
    problems.push('use _all if you really want to delete from all existing indexes');
  if (problems.length > 0) throw validationFailed(...problems);
  return {
    action: 'indices:data/write/delete/byquery',
    description: `delete-by-query ${namesOf(options)}`,
    options,
    source: localSource(context),
    body: { ...body, seq_no_primary_term: true, _source: false },
    slices: countSlices(context.view.state, options),
    toWrites: async (found) => found.map((each) => writeTo(each, Action.DELETE)),
  };
}

function writeTo(found: Found, action: Action, source: Buffer = NO_SOURCE, pipeline?: string): WriteItem {
  const { index, id, routing, seqNo, primaryTerm } = found;
  const condition = { versionType: VersionType.UNSPECIFIED, ifSeqNo: seqNo, ifPrimaryTerm: primaryTerm };
  return { action, index, id, routing, source, condition, update: undefined, pipeline, requireAlias: false };
}
