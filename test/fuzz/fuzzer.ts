import type { JsonObject } from '#shared/json/json.js';
import { Random } from '../bench/random.js';
import { Corpus, mappingsWith } from '../differential/corpus.js';
import { type NodeProcess, startNodeProcess } from '../harness/node-process.js';
import { Dictionary } from './dictionary.js';
import { Mutator } from './mutator.js';
import { type FuzzRequest, samples, TARGETS } from './targets.js';

const DOCUMENTS = 120;
const REPLY_MS_MAX = 30_000;
const QUOTED_CHARS_MAX = 700;
/** How a bug is reported, also within a 200: for one shard, or for one item of a bulk. */
const BUG = /"type":"exception"|"status":5\d\d\b/;

export interface Outcome {
  readonly target: string;
  /** Whether the first request was answered with a success. */
  readonly isAccepted: boolean;
  readonly fault?: string;
}

/** Sends spoilt requests to a node of its own. A case depends on its number and on the sources alone. */
export class Fuzzer {
  private readonly corpus = new Corpus(new Random(1));
  private readonly dictionary = new Dictionary();
  private readonly properties = { ...(mappingsWith({ type: 'keyword' }).properties as JsonObject), ...samples.fields };
  private readonly fields = [...Object.keys(this.properties), 'reviews.stars', 'title.raw', '_id', '_index', '_seq_no'];

  private constructor(readonly node: NodeProcess) {}

  static async start(): Promise<Fuzzer> {
    const fuzzer = new Fuzzer(await startNodeProcess({ 'node.memory.size': '2gb' }));
    await fuzzer.load();
    return fuzzer;
  }

  mutatorOf(number: number): Mutator {
    return new Mutator(new Random(number), this.dictionary, this.fields);
  }

  async run(number: number): Promise<Outcome> {
    const mutator = this.mutatorOf(number);
    const target = mutator.random.weighted(TARGETS);
    const statuses: number[] = [];
    let fault: string | undefined;
    this.node.output = '';
    for (const request of target({ mutator, corpus: this.corpus, mappings: { properties: this.properties } })) {
      try {
        statuses.push(await this.send(request));
      } catch (error) {
        const sent = `${request.method} ${quote(request.path)} ${quote(String(request.body ?? ''))}`;
        fault ??= `case ${number}: ${sent}\n  ${quote(String(error))}\n  ${quote(this.node.output)}`;
      }
    }
    return { target: target.name, isAccepted: statuses[0] < 300, fault };
  }

  /** Throws for a bug, for a reply that is not JSON, and for none. */
  private async send({ method, path, body, headers }: FuzzRequest): Promise<number> {
    const response = await fetch(this.node.url + path, {
      method,
      body,
      headers: { 'content-type': 'application/json', ...headers },
      signal: AbortSignal.timeout(REPLY_MS_MAX),
    });
    const text = await response.text();
    if (response.status >= 500 || BUG.test(text)) throw new Error(`${response.status} ${text}`);
    JSON.parse(text);
    return response.status;
  }

  /** Searches go to `fuzz`, which never changes, and writes to `written`. */
  private async load(): Promise<void> {
    const { http } = this.node;
    const mappings = { properties: this.properties };
    await http.ok('PUT', '/fuzz', { settings: { number_of_shards: 2 }, mappings });
    await http.ok('PUT', '/written', { settings: { 'translog.durability': 'async' }, mappings });
    const lines = this.corpus.documents
      .slice(0, DOCUMENTS)
      .flatMap(({ id, routing, source }, i) => [
        { index: { _id: id, routing } },
        i % 2 === 0 && 'kind' in source ? { ...source, ...samples.document } : source,
      ]);
    const reply = await http.ok<{ errors: boolean }>('POST', '/fuzz/_bulk?refresh', lines);
    if (reply.errors) throw new Error(`a sample was refused: ${JSON.stringify(reply)}`);
  }
}

function quote(text: string): string {
  return text.length > QUOTED_CHARS_MAX ? `${text.slice(0, QUOTED_CHARS_MAX)}…` : text;
}
