import { eventually } from './eventually.js';
import { freePort } from './free-port.js';
import type { HttpClient } from './http-client.js';
import { startNatsProcess, type NatsProcess } from './nats-process.js';
import { NodeProcess, type Launcher, type NodeSettings } from './node-process.js';

export interface ClusterPlan {
  /** By node name: its `node.roles`, or all its settings. */
  readonly nodes: Readonly<Record<string, string | NodeSettings>>;
  /** NATS by default. */
  readonly discovery?: 'nats' | 'seed_hosts';
  /** For every node. */
  readonly settings?: NodeSettings;
}

/** The smallest cluster in which every call between services crosses a socket. */
export const ONE_PROCESS_PER_ROLE = {
  master: 'master',
  data: 'data',
  ingest: 'ingest',
  coordinator: 'coordinator',
  gateway: 'gateway',
};

function hasRole(settings: NodeSettings, role: string): boolean {
  const roles = settings['node.roles'];
  return roles === undefined || String(roles).split(',').includes(role);
}

/** A cluster of real processes. */
export class ProcessCluster {
  readonly nodes: NodeProcess[] = [];

  constructor(
    /** Undefined if the nodes find each other by seed hosts. */
    readonly nats: NatsProcess | undefined,
    private readonly commonSettings: NodeSettings,
  ) {}

  /** A client of the first gateway that is running. */
  get http(): HttpClient {
    const gateway = this.nodes.find((node) => node.pid !== undefined && hasRole(node.settings, 'gateway'));
    if (!gateway) throw new Error('no gateway is running');
    return gateway.http;
  }

  node(name: string): NodeProcess {
    const node = this.nodes.find((candidate) => candidate.name === name);
    if (!node) throw new Error(`no node is named [${name}]`);
    return node;
  }

  /** Starts one more node. It may not have joined yet when this resolves. */
  async add(settings: NodeSettings, launcher?: Launcher): Promise<NodeProcess> {
    const node = await NodeProcess.create({ ...this.commonSettings, ...settings }, launcher);
    this.nodes.push(node);
    await node.start();
    return node;
  }

  /** Resolves once the cluster has a leader, and as many nodes as are running. */
  async formed(): Promise<void> {
    const count = this.nodes.filter((node) => node.pid !== undefined).length;
    const { http } = this;
    await eventually(() => http.ok('GET', `/_cluster/health?wait_for_nodes=${count}&timeout=5s`), 60_000);
  }

  /** The warnings and errors that the nodes have logged. */
  warnings(): string[] {
    return this.nodes.flatMap((node) => node.output.split('\n').filter((line) => /^\{"level":[456]0,/.test(line)));
  }

  /** Kills every process and removes the data. */
  async dispose(): Promise<void> {
    await Promise.all([...this.nodes.map((node) => node.dispose()), this.nats?.kill()]);
  }
}

/** Resolves once all nodes have joined. One of them must be a gateway. */
export async function startCluster(plan: ClusterPlan): Promise<ProcessCluster> {
  const nodes: NodeSettings[] = [];
  for (const [name, given] of Object.entries(plan.nodes)) {
    const own = typeof given === 'string' ? { 'node.roles': given } : given;
    nodes.push({ 'node.name': name, 'transport.port': await freePort(), ...own });
  }
  const masters = nodes.filter((node) => hasRole(node, 'master'));
  const seedHosts = masters.map((node) => `127.0.0.1:${node['transport.port']}`);
  const nats = plan.discovery === 'seed_hosts' ? undefined : await startNatsProcess();
  const cluster = new ProcessCluster(nats, {
    ...(nats ? { 'nats.servers': nats.address } : { 'discovery.seed_hosts': seedHosts.join(',') }),
    'cluster.initial_master_nodes': masters.map((node) => node['node.name']).join(','),
    ...plan.settings,
  });
  try {
    for (const node of nodes) await cluster.add(node);
    await cluster.formed();
    return cluster;
  } catch (error) {
    await cluster.dispose();
    throw error;
  }
}
