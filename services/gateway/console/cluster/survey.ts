import { ask } from '../page/rest.js';

/** Answered from what the node knows, so that the map still shows while no master is elected. */
const AS_KNOWN = 'local=true&format=json&bytes=b';
const NODE_COLUMNS = 'id,name,node.roles,master,ip,port,cpu,heap.percent,disk.used_percent,search.query_total';
const COPY_COLUMNS = 'index,shard,prirep,state,id,docs,store,indexing.index_total,unassigned.reason';

/** The tables give numbers as text, and null for what a node did not report. */
export type Figure = string | null;

export interface Health {
  readonly cluster_name: string;
  readonly status: 'green' | 'yellow' | 'red';
  readonly active_shards: number;
  readonly unassigned_shards: number;
}

export interface NodeRow {
  readonly id: string;
  readonly name: string;
  readonly 'node.roles': string;
  readonly master: '*' | '-';
  readonly ip: string;
  readonly port: string;
  readonly cpu: Figure;
  readonly 'heap.percent': Figure;
  readonly 'disk.used_percent': Figure;
  readonly 'search.query_total': Figure;
}

export interface CopyRow {
  readonly index: string;
  readonly shard: string;
  readonly prirep: 'p' | 'r';
  readonly state: 'STARTED' | 'RELOCATING' | 'INITIALIZING' | 'UNASSIGNED';
  /** Its node's. */
  readonly id: string | null;
  readonly docs: Figure;
  readonly store: Figure;
  readonly 'indexing.index_total': Figure;
  readonly 'unassigned.reason': string | null;
}

export interface Survey {
  readonly health: Health;
  readonly nodes: readonly NodeRow[];
  readonly copies: readonly CopyRow[];
}

export async function surveyCluster(signal: AbortSignal): Promise<Survey> {
  const [health, nodes, copies] = await Promise.all([
    ask<Health>('/_cluster/health?local=true', signal),
    ask<NodeRow[]>(`/_cat/nodes?${AS_KNOWN}&full_id&h=${NODE_COLUMNS}&s=name`, signal),
    ask<CopyRow[]>(`/_cat/shards?${AS_KNOWN}&h=${COPY_COLUMNS}&s=index,shard`, signal),
  ]);
  return { health, nodes, copies };
}
