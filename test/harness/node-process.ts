import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './free-port.js';
import { basic, HttpClient } from './http-client.js';
import { ServerProcess } from './server-process.js';

export type NodeSettings = Readonly<Record<string, string | number | boolean>>;

/** The built `pleiad` command. */
export function pleiadScript(): string {
  return createRequire(import.meta.url).resolve('#built/services/host/main.js');
}

/** A program and its first arguments. The node's settings follow them as flags. */
export type Launcher = readonly [program: string, ...args: string[]];

/** A `pleiad` process. It keeps its ports and its data folder from one run to the next. */
export class NodeProcess extends ServerProcess {
  readonly name: string;
  readonly url: string;
  readonly grpcAddress: string;
  readonly dataPath: string;
  readonly http: HttpClient;

  /** On free ports and a temporary data folder, unless `settings` say otherwise. Not started yet. */
  static async create(
    settings: NodeSettings = {},
    launcher: Launcher = [process.execPath, pleiadScript()],
  ): Promise<NodeProcess> {
    const temporaryFolder = await mkdtemp(join(tmpdir(), 'pleiad-test-'));
    const defaults = {
      'node.name': 'node',
      'http.port': await freePort(),
      'transport.port': await freePort(),
      'path.data': temporaryFolder,
    };
    return new NodeProcess({ ...defaults, ...settings }, temporaryFolder, launcher);
  }

  private constructor(
    readonly settings: NodeSettings,
    private readonly temporaryFolder: string,
    [program, ...args]: Launcher,
  ) {
    const flags = Object.entries(settings).map(([name, value]) => `-E${name}=${value}`);
    super({ program, args: [...args, ...flags], readyText: '"msg":"started"' });
    this.name = String(settings['node.name']);
    this.url = `http://127.0.0.1:${settings['http.port']}`;
    this.grpcAddress = `127.0.0.1:${settings['transport.port']}`;
    this.dataPath = String(settings['path.data']);
    const password = settings['security.password'];
    this.http = new HttpClient(
      this.url,
      password === undefined ? {} : { authorization: basic('elastic', `${password}`) },
    );
  }

  /** Kills it and removes its temporary folder. A `path.data` that was given is left alone. */
  async dispose(): Promise<void> {
    await this.kill();
    await rm(this.temporaryFolder, { recursive: true, force: true });
  }
}

/** Resolves once the node serves; if it is a whole cluster, once it also leads. */
export async function startNodeProcess(settings: NodeSettings = {}, launcher?: Launcher): Promise<NodeProcess> {
  const node = await NodeProcess.create(settings, launcher);
  await node.start().catch(async (error: unknown) => {
    await node.dispose();
    throw error;
  });
  return node;
}
