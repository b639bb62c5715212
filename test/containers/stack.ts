// deploy/compose.yaml as users run it, but with a name, secrets and ports of its own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Container, Network } from 'dockerode';
import {
  DockerComposeEnvironment,
  getContainerRuntimeClient,
  Wait,
  type StartedDockerComposeEnvironment,
} from 'testcontainers';
import { eventually } from '../harness/eventually.js';
import { freePort } from '../harness/free-port.js';
import { HttpClient } from '../harness/http-client.js';

export const NODES = ['coordinator', 'data-1', 'data-2', 'gateway', 'ingest', 'master-1', 'master-2', 'master-3'];
export const SERVICES = ['nats', ...NODES];

const START_TIMEOUT_MS = 180_000;

export class Stack {
  readonly authorization: string;
  readonly http: HttpClient;
  readonly grpcAddress: string;
  private readonly environment: DockerComposeEnvironment;
  private compose!: StartedDockerComposeEnvironment;

  static async start(): Promise<Stack> {
    const stack = new Stack(generateSecrets(), await freePort(), await freePort());
    await stack.up();
    return stack;
  }

  private constructor(
    readonly secrets: Readonly<Record<string, string>>,
    httpPort: number,
    grpcPort: number,
  ) {
    this.authorization = `Basic ${btoa(`elastic:${secrets.PLEIAD_PASSWORD}`)}`;
    this.http = new HttpClient(`http://127.0.0.1:${httpPort}`, { authorization: this.authorization });
    this.grpcAddress = `127.0.0.1:${grpcPort}`;
    this.environment = new DockerComposeEnvironment('deploy', 'compose.yaml')
      .withEnvironment({ ...secrets, HTTP_PORT: String(httpPort), GRPC_PORT: String(grpcPort) })
      // A wait that fails here takes the containers away, logs and all. So it asks little.
      .withDefaultWaitStrategy(Wait.forLogMessage('"msg":"started"'))
      .withWaitStrategy('nats-1', Wait.forLogMessage('Server is ready'))
      .withStartupTimeout(START_TIMEOUT_MS);
  }

  async up(): Promise<void> {
    this.compose = await this.environment.up();
    await this.formed();
  }

  async down({ removeVolumes }: { removeVolumes: boolean }): Promise<void> {
    await this.compose.down({ removeVolumes });
  }

  async formed(): Promise<void> {
    const health = `/_cluster/health?wait_for_nodes=${NODES.length}&timeout=5s`;
    await eventually(() => this.http.ok('GET', health), START_TIMEOUT_MS);
  }

  async health(service: string): Promise<string | undefined> {
    return (await (await this.container(service)).inspect()).State.Health?.Status;
  }

  exec(service: string, ...command: string[]): Promise<{ output: string; exitCode: number }> {
    return this.compose.getContainer(`${service}-1`).exec(command);
  }

  async container(service: string): Promise<Container> {
    const docker = await getContainerRuntimeClient();
    return docker.container.getById(this.compose.getContainer(`${service}-1`).getId());
  }

  async logs(service: string, tail?: number): Promise<string> {
    return String(await (await this.container(service)).logs({ stdout: true, stderr: true, tail }));
  }

  /** SIGKILL. Docker restarts no container that it was told to kill. */
  async kill(service: string): Promise<void> {
    const container = await this.container(service);
    await container.kill();
    await container.wait();
  }

  async start(service: string): Promise<void> {
    await (await this.container(service)).start();
  }

  /** Takes away the container's interface: its connections are not closed, and only fall silent. */
  async disconnect(service: string): Promise<void> {
    await (await this.network()).disconnect({ Container: (await this.container(service)).id });
  }

  async reconnect(service: string): Promise<void> {
    const { id } = await this.container(service);
    await (await this.network()).connect({ Container: id, EndpointConfig: { Aliases: [service] } });
  }

  private async network(): Promise<Network> {
    const [name] = this.compose.getContainer('nats-1').getNetworkNames();
    return (await getContainerRuntimeClient()).network.getById(name);
  }
}

function generateSecrets(): Record<string, string> {
  const folder = mkdtempSync(join(tmpdir(), 'pleiad-secrets-'));
  try {
    const file = join(folder, '.env');
    execFileSync(process.execPath, ['scripts/make-secrets.js', file]);
    return parseEnv(readFileSync(file, 'utf8')) as Record<string, string>;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
