import type { ServiceDefinition } from '../service.js';

/** Each lane to a peer is a connection of its own, so that a heartbeat never queues behind bulk data. */
export type Lane = 'control' | 'replication' | 'general';

const LANES = new Map<string, Lane>([
  ['pleiad.internal.ElectionService', 'control'],
  ['pleiad.internal.MembershipService', 'control'],
  ['pleiad.internal.ShardStateService', 'control'],
  ['pleiad.internal.ReplicationService', 'replication'],
]);

export function laneOf(definition: ServiceDefinition): Lane {
  return LANES.get(definition.fullName) ?? 'general';
}
