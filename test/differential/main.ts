// `PEER_URL=... make differential` sends the same seeded searches to Pleiad and to an OpenSearch, and compares the answers.
// `ARGS="--from 42 --cases 1"` runs one case again, and prints it.
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { parseOptions } from '../bench/options.js';
import { Random } from '../bench/random.js';
import { HttpClient } from '../harness/http-client.js';
import { startNodeProcess } from '../harness/node-process.js';
import { type Case, caseOf, uncoveredTypes } from './cases.js';
import { differenceOf, type Reply } from './compare.js';
import { Corpus, mappingsWith, type Written } from './corpus.js';

const INDEX = `/pleiad-differential-${randomUUID().slice(0, 8)}`;
const SHARDS = 3;
const DOCUMENTS_A_SEGMENT = 900;
/** Too few for either server to merge them away, which would change its term statistics. */
const DELETE_EVERY = 13;
const HIT_SHARE_MIN = 0.8;

const { values } = parseArgs({
  options: { from: { type: 'string', default: '1' }, cases: { type: 'string', default: '10000' } },
});
const { peerUrl } = parseOptions([], process.env);
if (peerUrl === undefined) throw new Error('set PEER_URL to an OpenSearch on this machine');

async function bulk(server: HttpClient, lines: object[]): Promise<void> {
  const reply = await server.ok<{ errors: boolean }>(
    'POST',
    `${INDEX}/_bulk?refresh&filter_path=errors,items.*.error`,
    lines,
  );
  if (reply.errors) throw new Error(`${server.url} refused a document: ${JSON.stringify(reply).slice(0, 500)}`);
}

async function load(server: HttpClient, { documents }: Corpus, isPeer: boolean): Promise<void> {
  // These two make OpenSearch 3 score as Elasticsearch does.
  const similarity = isPeer ? { 'similarity.default.type': 'LegacyBM25' } : {};
  await server.ok('PUT', INDEX, {
    settings: { number_of_shards: SHARDS, number_of_replicas: 0, ...similarity },
    mappings: mappingsWith({ type: 'keyword', use_similarity: isPeer || undefined }),
  });
  const target = ({ id, routing }: Written): object => ({ _id: id, routing });
  for (let first = 0; first < documents.length; first += DOCUMENTS_A_SEGMENT) {
    const batch = documents.slice(first, first + DOCUMENTS_A_SEGMENT);
    await bulk(
      server,
      batch.flatMap((document) => [{ index: target(document) }, document.source]),
    );
  }
  if (isPeer) await server.ok('POST', `${INDEX}/_forcemerge?max_num_segments=1`);
  await bulk(
    server,
    documents.filter((_, i) => i % DELETE_EVERY === 0).map((document) => ({ delete: target(document) })),
  );
}

async function judge(
  servers: HttpClient[],
  { body, searchType }: Case,
): Promise<{ hasHits: boolean; difference?: string; peerFailure?: string }> {
  // A shard that is skipped adds nothing to the background of significant terms.
  const path = `${INDEX}/_search?request_cache=false&pre_filter_shard_size=${SHARDS + 1}&search_type=${searchType}`;
  const [ours, theirs] = await Promise.all(servers.map((server) => server.request<Reply>('POST', path, body)));
  if (values.cases === '1') for (const json of [body, ours.body, theirs.body]) console.log(JSON.stringify(json));
  const [weFailed, theyFailed] = [ours, theirs].map((reply) => reply.status !== 200 || reply.body._shards.failed > 0);
  if (theyFailed) return { hasHits: false, peerFailure: JSON.stringify(theirs.body).slice(0, 300) };
  if (weFailed) return { hasHits: false, difference: `refused: ${JSON.stringify(ours.body).slice(0, 300)}` };
  return { hasHits: theirs.body.hits.total.value > 0, difference: differenceOf(ours.body, theirs.body) };
}

async function run(servers: HttpClient[], corpus: Corpus, from: number, count: number): Promise<boolean> {
  const totals = { cases: count, withHits: 0, peerFailed: 0, differences: 0 };
  const compared = new Set<string>();
  for (let number = from; number < from + count; number++) {
    const search = caseOf(number, corpus);
    const { hasHits, difference, peerFailure } = await judge(servers, search);
    if (difference !== undefined) console.log(`case ${number} (${[...search.types].join(' ')}): ${difference}`);
    if (peerFailure !== undefined) console.log(`case ${number} failed on the peer: ${peerFailure}`);
    if (hasHits) search.types.forEach((type) => compared.add(type));
    totals.withHits += Number(hasHits);
    totals.peerFailed += Number(peerFailure !== undefined);
    totals.differences += Number(difference !== undefined);
  }
  const uncovered = uncoveredTypes();
  console.log(JSON.stringify({ ...totals, typesCompared: compared.size, uncovered }));
  return totals.differences === 0 && uncovered.length === 0 && totals.withHits >= HIT_SHARE_MIN * count;
}

const node = await startNodeProcess();
const peer = new HttpClient(peerUrl.origin);
try {
  const corpus = new Corpus(new Random(0));
  await Promise.all([load(node.http, corpus, false), load(peer, corpus, true)]);
  process.exitCode = Number(!(await run([node.http, peer], corpus, Number(values.from), Number(values.cases))));
} finally {
  await Promise.all([node.dispose(), peer.request('DELETE', INDEX)]);
}
