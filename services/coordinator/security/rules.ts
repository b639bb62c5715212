// What each public method needs. One that is not listed needs its service's right, and an unlisted service `manage`.
import { AliasActionKind, AliasServiceDefinition } from '#proto/v1/aliases.js';
import { ClusterServiceDefinition } from '#proto/v1/cluster.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { DataStreamServiceDefinition } from '#proto/v1/data_streams.js';
import { DocumentServiceDefinition } from '#proto/v1/documents.js';
import { IndexServiceDefinition } from '#proto/v1/indices.js';
import { LifecycleServiceDefinition } from '#proto/v1/lifecycle.js';
import { PipelineServiceDefinition } from '#proto/v1/pipelines.js';
import { type ByQueryOptions, ReindexServiceDefinition } from '#proto/v1/reindex.js';
import { RemoteServiceDefinition } from '#proto/v1/remotes.js';
import { ScriptServiceDefinition } from '#proto/v1/scripts.js';
import { SearchServiceDefinition } from '#proto/v1/search.js';
import { SecurityServiceDefinition } from '#proto/v1/security.js';
import { TaskServiceDefinition } from '#proto/v1/tasks.js';
import { TemplateServiceDefinition } from '#proto/v1/templates.js';
import type { Service, ServiceDefinition } from '#shared/rpc/service.js';
import type { ClusterRight, IndexRight } from '#shared/security/access/privileges.js';
import type { Demands } from './demands.js';

/** Throws to refuse. May return the request, narrowed to the caller's indices. */
type Rule<Request> = (request: Request, demand: Demands) => Request | void;

type Rules<Definition extends ServiceDefinition> = {
  readonly [Name in keyof Definition['methods']]?: Rule<Parameters<Service<Definition>[Name]>[0]>;
};

interface ServiceRules {
  readonly otherwise: ClusterRight;
  readonly methods: Readonly<Record<string, Rule<unknown> | undefined>>;
}

const anyone = (): void => {};
/** The method asks `call.access` itself, about each item or context. */
const byItem = anyone;

const needs =
  (right: ClusterRight) =>
  (_request: unknown, demand: Demands): void =>
    demand.cluster(right);

const onIndices =
  (right: IndexRight) =>
  <Request extends { indices: IndexSelector | undefined }>(request: Request, demand: Demands): Request => ({
    ...request,
    indices: demand.selecting(right, request.indices),
  });

const onStreams =
  (right: IndexRight) =>
  <Request extends { streams: IndexSelector | undefined }>(request: Request, demand: Demands): Request => ({
    ...request,
    streams: demand.selecting(right, request.streams),
  });

const onIndex =
  (right: IndexRight) =>
  ({ index }: { index?: string }, demand: Demands): void =>
    demand.whole(right, index === undefined ? [] : [index]);

const monitor = needs('monitor');
const view = onIndices('view_index_metadata');
const read = onIndices('read');
const manage = onIndices('manage');

/** Only so as to refuse early: a job's searches and writes come through here as calls of their own. */
function inPlace({ options }: { options: ByQueryOptions | undefined }, demand: Demands): void {
  demand.selecting('read', options?.search?.indices);
  demand.selecting('write', options?.search?.indices);
}

function service<Definition extends ServiceDefinition>(
  definition: Definition,
  otherwise: ClusterRight,
  methods: Rules<Definition> = {},
): [string, ServiceRules] {
  return [definition.fullName, { otherwise, methods: methods as ServiceRules['methods'] }];
}

const SERVICES = new Map([
  service(DocumentServiceDefinition, 'manage', { bulk: byItem, get: byItem }),
  service(SearchServiceDefinition, 'manage', {
    search: read,
    validateQuery: read,
    openPointInTime: read,
    explain: onIndex('read'),
    scroll: byItem,
    closeScrolls: byItem,
    closePointsInTime: byItem,
  }),
  service(ReindexServiceDefinition, 'manage', {
    reindex({ options, destination, remote }, demand) {
      if (remote === undefined) demand.selecting('read', options?.search?.indices);
      onIndex('write')({ ...destination }, demand);
    },
    updateByQuery: inPlace,
    deleteByQuery: inPlace,
  }),
  service(IndexServiceDefinition, 'manage', {
    create: ({ index, aliases }, demand) => demand.renaming([index], [...aliases.keys()]),
    resize: ({ source, target }, demand) =>
      demand.renaming([source], target === undefined ? [] : [target.index, ...target.aliases.keys()]),
    rollover: ({ target, newIndex = target, aliases }, demand) =>
      demand.renaming([target], [newIndex, ...aliases.keys()]),
    delete: manage,
    open: manage,
    close: manage,
    addBlock: manage,
    putSettings: manage,
    putMapping: manage,
    clearCache: manage,
    flush: manage,
    forceMerge: manage,
    refresh: onIndices('refresh'),
    get: view,
    stats: view,
    stores: view,
    searchShards: view,
    analyze: onIndex('view_index_metadata'),
  }),
  service(AliasServiceDefinition, 'manage', {
    updateAliases({ actions }, demand) {
      for (const { kind, indices, names } of actions) {
        if (kind === AliasActionKind.ADD) demand.renaming(indices, names);
        else demand.whole('manage', [...indices, ...names]);
      }
    },
    getAliases: view,
    resolveNames: view,
  }),
  service(DataStreamServiceDefinition, 'manage', {
    create: ({ name }, demand) => demand.whole('manage', [name]),
    delete: onStreams('manage'),
    get: onStreams('view_index_metadata'),
    stats: onStreams('view_index_metadata'),
  }),
  service(LifecycleServiceDefinition, 'manage_ilm', { explain: view, unmanage: manage, retry: manage }),
  service(RemoteServiceDefinition, 'monitor', { getIndices: view }),
  service(ClusterServiceDefinition, 'manage', {
    health: monitor,
    currentVersion: monitor,
    getSettings: monitor,
    pendingTasks: monitor,
    explainAllocation: monitor,
    nodes: monitor,
  }),
  service(TaskServiceDefinition, 'manage', { listTasks: monitor, getTask: monitor }),
  // Any search may run a stored script or template.
  service(ScriptServiceDefinition, 'manage', { getScript: anyone, executeScript: onIndex('read') }),
  service(TemplateServiceDefinition, 'manage_index_templates'),
  service(PipelineServiceDefinition, 'manage_pipeline'),
  service(SecurityServiceDefinition, 'manage_security', {
    authenticate: anyone,
    updateUser({ name, disabled }, demand) {
      const { user, apiKey } = demand.access;
      const isOwnPassword = (name ?? user.name) === user.name && disabled === undefined && apiKey === undefined;
      if (!isOwnPassword) demand.cluster('manage_security');
    },
    createApiKey: needs('manage_own_api_key'),
    getApiKeys: needs('manage_own_api_key'),
    invalidateApiKeys: needs('manage_own_api_key'),
  }),
]);

export function ruleFor({ fullName }: ServiceDefinition, method: string): Rule<unknown> {
  const rules = SERVICES.get(fullName);
  return rules?.methods[method] ?? needs(rules?.otherwise ?? 'manage');
}
