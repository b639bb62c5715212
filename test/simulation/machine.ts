import { pino } from 'pino';
import { Node } from '#proto/internal/state.js';
import { Membership } from '#shared/cluster/membership/membership.js';
import type { Role } from '#shared/cluster/state.js';
import { Repositories } from '#shared/repository/repositories.js';
import type { Service, ServiceDefinition } from '#shared/rpc/service.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { deferred } from '#shared/runtime/serial.js';
import { startCoordinator } from '../../services/coordinator/index.js';
import { openDataNode } from '../../services/data/data-node.js';
import { openCoordination } from '../../services/master/coordination/index.js';
import { startMaster } from '../../services/master/index.js';
import { FileSystem } from './world/disk.js';
import type { Network } from './world/network.js';
import { Process } from './world/process.js';
import type { Scheduler } from './world/scheduler.js';
import { ROOMY_DISK, SegmentFiles } from './world/storage.js';

/** Small, so that full buffers force refreshes too. */
const MEMORY = { indexBufferBytes: 64 << 10, requestCacheBytes: 32 << 20, writesBytes: 512 << 20 };
const SILENT = pino({ enabled: false });

export interface World {
  readonly scheduler: Scheduler;
  readonly network: Network;
  readonly masterNames: readonly string[];
  /** Whether nodes find the masters by their addresses, rather than by the broadcast. */
  readonly hasSeeds: boolean;
  /** Set to tell what happens. */
  readonly tell: ((line: string) => void) | undefined;
  applied(view: Membership): void;
  failed(error: unknown): void;
}

interface Run {
  readonly process: Process;
  readonly transport: Transport;
  readonly view: Membership;
  /** Fail the calls of the clients that this run is serving. */
  readonly clients: Set<(reason: Error) => void>;
}

/** A machine that runs one node: the production services, wired as the host wires them. Its name is its address. */
export class Machine {
  readonly segmentFiles = new SegmentFiles();
  private readonly files = new FileSystem();
  run: Run | undefined;

  constructor(
    private readonly world: World,
    readonly name: string,
    readonly roles: readonly Role[],
  ) {}

  start(): void {
    if (this.run !== undefined) return;
    const { world, name } = this;
    const process = new Process(world.scheduler, this.logger());
    const { runtime } = process;
    const { transport, broadcast } = world.network.attach(name, process);
    const localNode = Node.create({
      id: name,
      name,
      ephemeralId: runtime.random.uuid(),
      roles: [...this.roles],
      host: name,
      transportAddress: name,
    });
    const parts = {
      runtime,
      transport,
      broadcast,
      disk: this.files.diskOf(process),
      dataPath: '/',
      repositories: new Repositories([]),
    };
    const seedAddresses = async (): Promise<string[]> => (world.hasSeeds ? [...world.masterNames] : []);
    const view = new Membership({ ...parts, localNode, clusterName: 'simulated', seedAddresses });
    view.subscribe(() => world.applied(view));
    this.run = { process, transport, view, clients: new Set() };

    const boot = async (): Promise<void> => {
      await view.open();
      if (this.roles.includes('data')) {
        const storage = {
          space: ROOMY_DISK,
          store: this.segmentFiles.storeOf(process),
          workers: this.segmentFiles.workersOf(process),
        };
        await openDataNode({ ...parts, ...storage, view }, parts.dataPath, MEMORY);
      }
      if (this.roles.includes('master')) {
        const coordination = await openCoordination({
          ...parts,
          membership: view,
          initialMasterNodes: world.masterNames,
        });
        startMaster({ ...parts, view, coordinate: (placement) => coordination.start(placement) });
      }
      startCoordinator({ ...parts, view });
      view.start();
    };
    boot().catch((error: unknown) => world.failed(error));
  }

  /** As `kill -9` does: what was written stays, and others find their connections broken. */
  kill(): void {
    this.stop();
    this.world.network.reset(this.name);
  }

  /** What was not synced may be lost, and nobody is told. */
  cutPower(): void {
    this.stop();
    this.files.root.losePower(this.world.scheduler);
  }

  /** Calls a service of this node, as a client does. It fails if the node is down, or goes down. */
  ask<Definition extends ServiceDefinition, Result>(
    definition: Definition,
    call: (service: Service<Definition>) => Promise<Result>,
  ): Promise<Result> {
    const { run } = this;
    if (run === undefined) return Promise.reject(new Error(`[${this.name}] is down`));
    const { promise, resolve, reject } = deferred<Result>();
    run.clients.add(reject);
    run.process.after(0, () => void call(run.transport.connect(definition, this.name)).then(resolve, reject));
    return promise.finally(() => run.clients.delete(reject));
  }

  private stop(): void {
    if (this.run === undefined) return;
    this.run.process.isAlive = false;
    for (const fail of this.run.clients) fail(new Error(`[${this.name}] went down`));
    this.run = undefined;
  }

  /** No disk fails here, so an error in the log is a bug. */
  private logger(): Logger {
    const { world, name } = this;
    const tell = (...parts: unknown[]): void =>
      world.tell?.(`${name}: ${parts.filter((part) => typeof part === 'string').join(' ')}`);
    const error = (...parts: unknown[]): void =>
      world.failed(new Error(`${name} logged an error: ${parts.at(-1)}`, { cause: parts[0] }));
    return Object.assign(Object.create(SILENT) as Logger, { info: tell, warn: tell, error });
  }
}
