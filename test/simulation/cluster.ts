import assert from 'node:assert';
import type { AcceptRequest } from '#proto/internal/coordination.js';
import { type ClusterState, CopyState } from '#proto/internal/state.js';
import type { Membership } from '#shared/cluster/membership/membership.js';
import type { Role } from '#shared/cluster/state.js';
import { PleiadError } from '#shared/errors/error.js';
import { deferred } from '#shared/runtime/serial.js';
import { Machine, type World } from './machine.js';
import { Network } from './world/network.js';
import type { Scheduler } from './world/scheduler.js';

const BOTH: Role[] = ['master', 'data'];
const LAYOUTS: Role[][][] = [
  [BOTH],
  [BOTH, BOTH, BOTH],
  [BOTH, BOTH, BOTH],
  [BOTH, BOTH, BOTH, ['data']],
  [['master'], ['data'], ['data'], ['data']],
  [['master'], ['master'], ['master'], ['data'], ['data']],
  [BOTH, BOTH, BOTH, ['master'], ['master']],
];

/** Some machines, and the invariants that hold among them at every moment. */
export class Cluster implements World {
  readonly network: Network;
  readonly machines: Machine[];
  readonly masterNames: string[];
  readonly hasSeeds: boolean;
  /** The latest that any node has applied. */
  state: ClusterState | undefined;

  private readonly broken = deferred<never>();
  private readonly leaderOfTerm = new Map<number, string>();
  private readonly uuidOfVersion = new Map<number, string>();

  constructor(
    readonly scheduler: Scheduler,
    readonly tell: ((line: string) => void) | undefined,
  ) {
    this.network = new Network(scheduler);
    this.machines = scheduler.random
      .pick(LAYOUTS)
      .map((roles, i) => new Machine(this, `n${i}`, [...roles, 'coordinator']));
    this.masterNames = this.withRole('master').map(({ name }) => name);
    this.hasSeeds = scheduler.chance(0.5);
    this.network.broadcastLossChance = scheduler.random.pick(this.hasSeeds ? [0, 0.3, 1] : [0, 0.3]);
    this.network.duplicateChance = scheduler.random.pick([0, 0.02, 0.1]);
    this.network.onRequest = (method, request) => {
      const { state, diff } = (method === 'accept' && (request as AcceptRequest).update) || {};
      const published = state ?? diff?.changed;
      if (published !== undefined) this.checkLeader(published);
    };
    this.network.onError = (error) => {
      if (!(error instanceof PleiadError) || error.type === 'corrupt_index_exception') this.failed(error);
    };
  }

  /** Rejects when an invariant breaks. */
  get violation(): Promise<never> {
    return this.broken.promise;
  }

  withRole(role: Role): Machine[] {
    return this.machines.filter(({ roles }) => roles.includes(role));
  }

  named(name: string | undefined): Machine | undefined {
    return this.machines.find((machine) => machine.name === name);
  }

  failed(error: unknown): void {
    this.broken.reject(error);
  }

  applied({ state }: Membership): void {
    if (state.version === 0) return;
    this.checkLeader(state);
    this.checkUnique(this.uuidOfVersion, state.version, state.stateUuid, 'two states were committed as version');
    if (state.version <= (this.state?.version ?? 0)) return;
    this.state = state;
    this.tell?.(describe(state));
  }

  private checkLeader({ term, masterNodeId }: ClusterState): void {
    this.checkUnique(this.leaderOfTerm, term, masterNodeId, 'two leaders in term');
  }

  private checkUnique(known: Map<number, string>, key: number, value: string, problem: string): void {
    if ((known.get(key) ?? value) !== value) this.failed(new assert.AssertionError({ message: `${problem} ${key}` }));
    known.set(key, value);
  }
}

function describe({ term, version, masterNodeId, nodes, voting, indices }: ClusterState): string {
  const short = (id: string): string => id.slice(-3);
  const groups = [...indices.values()].flatMap(({ shards }) => shards);
  const shards = groups.map(({ primaryTerm, inSync, copies }) => {
    const placed = copies.map(
      ({ nodeId, allocationId, state }) => `${nodeId}:${short(allocationId)}:${CopyState[state][0]}`,
    );
    return `{term ${primaryTerm}, in sync ${inSync.map(short).join()}, ${placed.join(' ')}}`;
  });
  return `state ${term}.${version} by ${masterNodeId}, nodes ${[...nodes.keys()].join()}, voters ${voting?.accepted.join()} ${shards.join(' ')}`;
}
