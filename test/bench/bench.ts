import { startNodeProcess, type NodeProcess, type NodeSettings } from '../harness/node-process.js';
import { startCluster, type ProcessCluster } from '../harness/process-cluster.js';
import { Server } from './client/server.js';
import { openCorpus, type Corpus, type CorpusSource } from './corpora/corpus.js';
import type { Options } from './options.js';
import { formatNumber, progress } from './report.js';

const THREE_MEMBERS = { a: 'master,data', b: 'master,data', c: 'master,data', gateway: 'gateway,coordinator' };

/** A part of the benchmark, which measures one thing and prints its own table. */
export interface Section {
  readonly name: string;
  /** Too long to run unless it is named. */
  readonly onRequest?: boolean;
  run(bench: Bench): Promise<void>;
}

/** What the sections of a run share. Each thing is set up when first asked for, and undone by `close`. */
export class Bench {
  private readonly corpora = new Map<string, Corpus>();
  private readonly cleanUps: (() => Promise<void>)[] = [];
  private contenders: Promise<Server[]> | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    readonly options: Options,
    readonly peer: Server | undefined,
  ) {
    if (peer) this.onClose(() => peer.cleanUp());
  }

  corpus<Doc>(source: CorpusSource<Doc>): Corpus<Doc> {
    let corpus = this.corpora.get(source.name);
    if (!corpus) {
      corpus = openCorpus(source, this.options.fraction);
      this.corpora.set(source.name, corpus);
      const size = `${formatNumber(corpus.count)} documents, ${formatNumber(corpus.bytes / 1e6, 1)} MB`;
      progress(`Corpus ${source.name}: ${size}`);
    }
    return corpus as Corpus<Doc>;
  }

  /** Pleiad, then the peer if there is one. */
  servers(): Promise<Server[]> {
    this.contenders ??= this.connectPleiad().then((pleiad) => this.withPeer(pleiad));
    return this.contenders;
  }

  withPeer(pleiad: Server): Server[] {
    return this.peer ? [pleiad, this.peer] : [pleiad];
  }

  /** A server that outlives the run, whose end deletes what was put on it. */
  async connect(name: string, url: URL): Promise<Server> {
    const server = await Server.connect(name, url);
    this.onClose(() => server.cleanUp());
    return server;
  }

  /** A new, empty node. The run's end disposes of it, if the section has not. */
  async startNode(settings?: NodeSettings): Promise<NodeProcess> {
    const node = await startNodeProcess(settings);
    this.onClose(() => node.dispose());
    return node;
  }

  /** With default settings. `nodes` gives each one's roles. */
  async startCluster(nodes: Record<string, string> = THREE_MEMBERS): Promise<ProcessCluster> {
    const cluster = await startCluster({ nodes });
    this.onClose(() => cluster.dispose());
    return cluster;
  }

  /** Registers a step for the end of the run, however it ends. The last registered runs first. */
  onClose(cleanUp: () => Promise<void>): void {
    this.cleanUps.push(cleanUp);
  }

  close(): Promise<void> {
    this.closing ??= this.cleanUp();
    return this.closing;
  }

  private async cleanUp(): Promise<void> {
    for (const step of this.cleanUps.toReversed()) {
      await step().catch((error: Error) => progress(`Could not clean up: ${error.message}`));
    }
  }

  private async connectPleiad(): Promise<Server> {
    const { pleiadUrl } = this.options;
    if (!pleiadUrl) return Server.connect('Pleiad', new URL((await this.startNode()).url));
    return this.connect('Pleiad', pleiadUrl);
  }
}
