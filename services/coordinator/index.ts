import { ContextKind } from '#proto/internal/data.js';
import { AliasServiceDefinition } from '#proto/v1/aliases.js';
import { ClusterServiceDefinition } from '#proto/v1/cluster.js';
import { DataStreamServiceDefinition } from '#proto/v1/data_streams.js';
import { DocumentServiceDefinition } from '#proto/v1/documents.js';
import { IndexServiceDefinition } from '#proto/v1/indices.js';
import { LifecycleServiceDefinition } from '#proto/v1/lifecycle.js';
import type { NodeStats } from '#proto/v1/nodes.js';
import { ReindexServiceDefinition } from '#proto/v1/reindex.js';
import { PipelineServiceDefinition } from '#proto/v1/pipelines.js';
import { ScriptServiceDefinition } from '#proto/v1/scripts.js';
import { SearchServiceDefinition } from '#proto/v1/search.js';
import { SecurityServiceDefinition } from '#proto/v1/security.js';
import { SnapshotServiceDefinition } from '#proto/v1/snapshots.js';
import { namesRemote } from '#shared/cluster/names/remote-names.js';
import { TemplateServiceDefinition } from '#proto/v1/templates.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import { Settings } from '#shared/settings/setting.js';
import { createClusterService } from './cluster/service.js';
import type { CoordinatorContext } from './context.js';
import { createDataStreamService } from './indices/data-streams.js';
import { createIndexService } from './indices/service.js';
import { createTemplateService } from './indices/templates.js';
import { resolvingDates } from './names/dated-selectors.js';
import { hasNoFailure, isFinal, outlastingDeletions } from './names/lost-indices.js';
import { createAliasService } from './names/service.js';
import { createPipelineService } from './pipelines/service.js';
import { createLifecycleService } from './lifecycle/service.js';
import { getDocuments } from './read/get.js';
import { ShardReader } from './read/shard-reader.js';
import { createReindexing } from './reindex/service.js';
import { searchClusters } from './remote/search-clusters.js';
import { joinFederation } from './remote/service.js';
import { createScriptService } from './scripts/service.js';
import { closeSearches } from './search/held-search.js';
import { explainDocument, validateQuery } from './search/inspect-query.js';
import { openPointInTime } from './search/point-in-time.js';
import { continueScroll } from './search/scroll.js';
import { search } from './search/search.js';
import { guarded } from './security/guard.js';
import { createSecurityService } from './security/service.js';
import { createSnapshotService } from './snapshots/service.js';
import { SCROLL, SEARCH } from './tasks/kinds.js';
import { serveTasks } from './tasks/service.js';
import { traced } from './tracing.js';
import { BulkWriter } from './write/bulk-writer.js';

export interface Coordinator {
  stats(): Partial<NodeStats>;
  /** Ends the tasks that a stopping node cannot wait for. Other requests are still served. */
  interrupt(): Promise<void>;
}

/** Serves the public API. */
export function startCoordinator(node: CoordinatorContext): Coordinator {
  const context = { ...node, transport: guarded(node) };
  const { view } = context;
  const transport = resolvingDates(context);
  const indices = traced(context, createIndexService);
  const memory = planMemory(context.settings ?? Settings.EMPTY);
  const writer = new BulkWriter(context, memory.writesBytes);
  const reader = new ShardReader(context, memory.replyBytes);
  const tasks = serveTasks(context);
  const reindexing = createReindexing(context, tasks);
  const federation = joinFederation(context, reader, indices);

  transport.serve(IndexServiceDefinition, indices);
  transport.serve(TemplateServiceDefinition, traced(context, createTemplateService));
  transport.serve(
    DataStreamServiceDefinition,
    traced(context, (own) => createDataStreamService(own, reader)),
  );
  transport.serve(AliasServiceDefinition, traced(context, createAliasService));
  transport.serve(LifecycleServiceDefinition, traced(context, createLifecycleService));
  transport.serve(ClusterServiceDefinition, traced(context, createClusterService));
  transport.serve(PipelineServiceDefinition, traced(context, createPipelineService));
  transport.serve(ScriptServiceDefinition, traced(context, createScriptService));
  transport.serve(SecurityServiceDefinition, traced(context, createSecurityService));
  transport.serve(SnapshotServiceDefinition, traced(context, createSnapshotService));
  transport.serve(ReindexServiceDefinition, reindexing.service);
  transport.serve(DocumentServiceDefinition, {
    bulk: (request, call) => writer.bulk(request, call),
    get: (request, call) => outlastingDeletions(view, () => getDocuments(context, reader, request, call), hasNoFailure),
  });
  transport.serve(SearchServiceDefinition, {
    search: tasks.track(SEARCH, (request, call) =>
      namesRemote(request.indices)
        ? searchClusters(federation, reader, request, call)
        : outlastingDeletions(view, () => search(context, reader, request, call), isFinal),
    ),
    explain: (request, call) => outlastingDeletions(view, () => explainDocument(context, reader, request, call)),
    validateQuery: (request, call) => validateQuery(context, reader, request, call),
    scroll: tasks.track(SCROLL, (request, call) => continueScroll(context, reader, request, call)),
    closeScrolls: (request, call) => closeSearches(context, reader, ContextKind.SCROLL, request, call),
    openPointInTime: (request, call) => openPointInTime(context, reader, request, call),
    closePointsInTime: (request, call) => closeSearches(context, reader, ContextKind.POINT_IN_TIME, request, call),
  });
  return { stats: () => ({ indexingPressure: writer.pressure() }), interrupt: reindexing.stop };
}

export { StreamServiceDefinition } from '#proto/v1/streams.js';
export { createStreamService } from './streams.js';
