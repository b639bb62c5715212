import { AliasServiceDefinition } from '#proto/v1/aliases.js';
import { ClusterServiceDefinition } from '#proto/v1/cluster.js';
import { DataStreamServiceDefinition } from '#proto/v1/data_streams.js';
import { DocumentServiceDefinition } from '#proto/v1/documents.js';
import { IndexServiceDefinition } from '#proto/v1/indices.js';
import { RemoteServiceDefinition } from '#proto/v1/remotes.js';
import { ReindexServiceDefinition } from '#proto/v1/reindex.js';
import { PipelineServiceDefinition } from '#proto/v1/pipelines.js';
import { LifecycleServiceDefinition } from '#proto/v1/lifecycle.js';
import { ScriptServiceDefinition } from '#proto/v1/scripts.js';
import { SearchServiceDefinition } from '#proto/v1/search.js';
import { SecurityServiceDefinition } from '#proto/v1/security.js';
import { SnapshotServiceDefinition } from '#proto/v1/snapshots.js';
import { TemplateServiceDefinition } from '#proto/v1/templates.js';
import { TaskServiceDefinition } from '#proto/v1/tasks.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import type { Service } from '#shared/rpc/service.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Authenticator } from '#shared/security/access/authenticator.js';

/** What routes work with: the public API of this process's coordinator, or else of one in the cluster. */
export interface Backend {
  readonly documents: Service<typeof DocumentServiceDefinition>;
  readonly snapshots: Service<typeof SnapshotServiceDefinition>;
  readonly search: Service<typeof SearchServiceDefinition>;
  readonly security: Service<typeof SecurityServiceDefinition>;
  readonly reindex: Service<typeof ReindexServiceDefinition>;
  readonly tasks: Service<typeof TaskServiceDefinition>;
  readonly lifecycle: Service<typeof LifecycleServiceDefinition>;
  readonly indices: Service<typeof IndexServiceDefinition>;
  readonly remotes: Service<typeof RemoteServiceDefinition>;
  readonly templates: Service<typeof TemplateServiceDefinition>;
  readonly dataStreams: Service<typeof DataStreamServiceDefinition>;
  readonly aliases: Service<typeof AliasServiceDefinition>;
  readonly pipelines: Service<typeof PipelineServiceDefinition>;
  readonly scripts: Service<typeof ScriptServiceDefinition>;
  readonly cluster: Service<typeof ClusterServiceDefinition>;
  readonly view: ClusterView;
  /** Absent if the node asks for no credentials. */
  readonly authenticator?: Authenticator;
}

/** What a gateway needs of its node. */
export interface GatewayContext extends Pick<Backend, 'view' | 'authenticator'> {
  readonly transport: Transport;
}

export function connectBackend({ transport, view, authenticator }: GatewayContext): Backend {
  return {
    documents: serviceOfRole(DocumentServiceDefinition, 'coordinator', transport, view),
    snapshots: serviceOfRole(SnapshotServiceDefinition, 'coordinator', transport, view),
    search: serviceOfRole(SearchServiceDefinition, 'coordinator', transport, view),
    security: serviceOfRole(SecurityServiceDefinition, 'coordinator', transport, view),
    reindex: serviceOfRole(ReindexServiceDefinition, 'coordinator', transport, view),
    tasks: serviceOfRole(TaskServiceDefinition, 'coordinator', transport, view),
    lifecycle: serviceOfRole(LifecycleServiceDefinition, 'coordinator', transport, view),
    indices: serviceOfRole(IndexServiceDefinition, 'coordinator', transport, view),
    remotes: serviceOfRole(RemoteServiceDefinition, 'coordinator', transport, view),
    templates: serviceOfRole(TemplateServiceDefinition, 'coordinator', transport, view),
    dataStreams: serviceOfRole(DataStreamServiceDefinition, 'coordinator', transport, view),
    aliases: serviceOfRole(AliasServiceDefinition, 'coordinator', transport, view),
    pipelines: serviceOfRole(PipelineServiceDefinition, 'coordinator', transport, view),
    scripts: serviceOfRole(ScriptServiceDefinition, 'coordinator', transport, view),
    cluster: serviceOfRole(ClusterServiceDefinition, 'coordinator', transport, view),
    view,
    authenticator,
  };
}
