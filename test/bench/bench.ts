import { startNodeProcess, type NodeProcess, type NodeSettings } from '../harness/node-process.js';
import { startCluster, type ProcessCluster } from '../harness/process-cluster.js';
import { Server } from './client/server.js';
import { openCorpus, type Corpus, type CorpusSource } from './corpora/corpus.js';
import type { Options } from './options.js';
import { formatNumber, progress } from './report.js';

/** A part of the benchmark, which measures one thing and prints its own table. */
export interface Section {
  readonly name: string;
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
    this.contenders ??= this.connectPleiad().then((pleiad) => (this.peer ? [pleiad, this.peer] : [pleiad]));
    return this.contenders;
  }

  /** A new, empty node. The run's end disposes of it, if the section has not. */
  async startNode(settings?: NodeSettings): Promise<NodeProcess> {
    const node = await startNodeProcess(settings);
    this.onClose(() => node.dispose());
    return node;
  }

  /** Three nodes that are both master and data, behind a gateway of its own, with default settings. */
  async startCluster(): Promise<ProcessCluster> {
    const member = 'master,data';
    const cluster = await startCluster({ nodes: { a: member, b: member, c: member, gateway: 'gateway,coordinator' } });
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
    const pleiad = await Server.connect('Pleiad', pleiadUrl);
    this.onClose(() => pleiad.cleanUp());
    return pleiad;
  }
}
