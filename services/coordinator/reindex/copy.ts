// Reindex: documents are copied to another index.
import type { ClusterState } from '#proto/internal/state.js';
import { Action, type Condition, VersionType, type WriteItem } from '#proto/v1/documents.js';
import { ByQueryOptions, Destination, type ReindexRequest } from '#proto/v1/reindex.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { isNameTaken, writeIndexOf } from '#shared/cluster/names/index-groups.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { validationFailed } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseRemoteHost } from '#shared/rpc/remote-host.js';
import { Settings } from '#shared/settings/setting.js';
import type { CoordinatorContext } from '../context.js';
import { checkAutoCreate } from '../write/auto-create.js';
import { brokenRules, countSlices, namesOf, optionProblems, readBody } from './check-options.js';
import type { Found, Job } from './job.js';
import { localOptions, localSource } from './local-source.js';
import { checkAllowed } from './remote/allowlist.js';
import { remoteSource } from './remote/remote-source.js';
import { type Transformed, transformOf } from './transform.js';

export function planCopy(context: CoordinatorContext, request: ReindexRequest): Job {
  const { script, remote } = request;
  const options = remote ? (request.options ?? ByQueryOptions.create()) : localOptions(context, request.options);
  const index = resolveDateMath(request.destination?.index ?? '', context.runtime.clock.now());
  const destination = Destination.create({ ...request.destination, index });
  const { state } = context.view;
  const host = remote && parseRemoteHost(remote.host);
  const body = readBody(options);
  const problems = [...optionProblems(options, body), ...copyProblems(options, destination, body, host !== undefined)];
  if (problems.length > 0) throw validationFailed(...problems);
  if (host === undefined) checkNoLoop(state, options, destination);
  else checkAllowed(host, context.settings ?? Settings.EMPTY);
  // A script or a pipeline may send every document elsewhere.
  const isCertain = script === undefined && destination.pipeline === undefined;
  if (isCertain && !isNameTaken(state, destination.index)) checkAutoCreate(state, destination.index);
  const transform = transformOf(context, script);
  const from = host === undefined ? '' : `[host=${host.hostname} port=${host.port}]`;

  return {
    action: 'indices:data/write/reindex',
    description: `reindex from ${from}${namesOf(options)} to [${destination.index}]`,
    options,
    source: remote && host ? remoteSource(context.runtime.clock, host, remote) : localSource(context),
    body: { ...body, version: script !== undefined || destination.versionType !== VersionType.UNSPECIFIED },
    slices: host === undefined ? countSlices(state, options) : 1,
    async toWrites(found, call) {
      const documents = await transform(found, call);
      return documents.flatMap((each, i) => (each.op === 'noop' ? [] : writeOf(destination, found[i], each)));
    },
  };
}

function copyProblems(
  options: ByQueryOptions,
  destination: Destination,
  body: JsonObject,
  isRemote: boolean,
): string[] {
  const { search, slices = 1 } = options;
  const { index, routing = 'keep' } = destination;
  return brokenRules([
    [!search?.indices?.expressions.length, 'use _all if you really want to copy from all existing indexes'],
    [body._source === false, '_source:false is not supported in this context'],
    [index === '', 'index must be specified'],
    [!/^(?:keep$|discard$|=)/.test(routing), 'routing must be unset, [keep], [discard] or [=<some new value>]'],
    [isRemote && slices !== 1, `reindex from remote sources doesn't support slices > 1 but was [${slices || 'auto'}]`],
  ]);
}

function checkNoLoop(state: ClusterState, { search }: ByQueryOptions, destination: Destination): void {
  const target = writeIndexOf(state, destination.index);
  if (target === undefined || !resolveIndices(state, search?.indices).includes(target)) return;
  throw validationFailed(`reindex cannot write into an index its reading from [${target.name}]`);
}

/** What a script has changed overrides the destination. */
function writeOf(destination: Destination, found: Found, document: Transformed): WriteItem {
  const isDelete = document.op === 'delete';
  const indexAction = destination.createOnly ? Action.CREATE : Action.INDEX;
  return {
    action: isDelete ? Action.DELETE : indexAction,
    index: document.index === found.index ? destination.index : document.index,
    id: document.id,
    routing: document.routing === found.routing ? routingOf(destination, found) : document.routing,
    source: document.source,
    condition: conditionOf(destination, found, document),
    update: undefined,
    pipeline: isDelete ? undefined : destination.pipeline,
    requireAlias: destination.requireAlias,
  };
}

function routingOf({ routing = 'keep' }: Destination, found: Found): string | undefined {
  if (routing === 'keep') return found.routing;
  return routing === 'discard' ? undefined : routing.slice(1) || undefined;
}

/** A version that a script sets without an external version type is one that the destination's document must have. */
function conditionOf({ versionType }: Destination, found: Found, { version }: Transformed): Condition | undefined {
  const isIdle = versionType === VersionType.UNSPECIFIED && version === found.version;
  return version === undefined || isIdle ? undefined : { version, versionType };
}
