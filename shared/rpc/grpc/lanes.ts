import type { ServiceDefinition } from '../service.js';

/**
 * Each lane to a peer is a connection of its own, so that a heartbeat never queues behind bulk data. The `remote` lane
 * is all that another cluster may use.
 */
export type Lane = 'control' | 'replication' | 'general' | 'remote';

const LANES = new Map<string, Lane>([
  ['pleiad.internal.ElectionService', 'control'],
  ['pleiad.internal.MembershipService', 'control'],
  ['pleiad.internal.ShardStateService', 'control'],
  ['pleiad.internal.ReplicationService', 'replication'],
  ['pleiad.internal.CrossClusterService', 'remote'],
]);

export function laneOf(definition: ServiceDefinition): Lane {
  return LANES.get(definition.fullName) ?? 'general';
}
