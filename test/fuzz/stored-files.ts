// Spoils the files that hold segments. The node must then give the right answer or none.
import assert from 'node:assert/strict';
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { NodeProcess } from '../harness/node-process.js';
import type { Fuzzer, Outcome } from './fuzzer.js';

const SEGMENT_FILE = /\.(?:blob|sst)$|\/commit$/;
const SEARCH =
  '/fuzz/_search?q=body:the OR tags:red&sort=n&size=200&filter_path=hits&allow_partial_search_results=false';
const NAMED_DAMAGE = /corrupt_index_exception|no_shard_available_action_exception|shard_not_available_exception/;

/** Each round starts the node anew, on its own copy of the same files. */
export async function* spoilStoredFiles(fuzzer: Fuzzer, first: number, rounds: number): AsyncGenerator<Outcome> {
  const { node } = fuzzer;
  await node.http.ok('DELETE', '/written');
  await node.http.ok('POST', '/fuzz/_flush');
  const expected = await node.http.ok('GET', SEARCH);
  await node.stop();
  const intact = await mkdtemp(join(tmpdir(), 'pleiad-fuzz-'));
  const restore = async (): Promise<void> => {
    await node.kill();
    await rm(node.dataPath, { recursive: true });
    await cp(intact, node.dataPath, { recursive: true });
  };
  try {
    await cp(node.dataPath, intact, { recursive: true, filter: (path) => !path.endsWith('ballast') });
    const files = (await readdir(intact, { recursive: true })).filter((path) => SEGMENT_FILE.test(path)).sort();
    await restore();
    assert(await isServed(node, expected), `the intact files are not served: ${node.output}`);
    for (let number = first; number < first + rounds; number++) {
      const mutator = fuzzer.mutatorOf(number);
      const file = mutator.random.pick(files);
      await restore();
      await writeFile(join(node.dataPath, file), mutator.bytes(await readFile(join(intact, file))));
      const outcome = await isServed(node, expected).then(
        (isAccepted) => ({ isAccepted }),
        (error: unknown) => ({ isAccepted: false, fault: `round ${number}, ${file}: ${String(error)}` }),
      );
      yield { target: 'storedFiles', ...outcome };
    }
  } finally {
    await rm(intact, { recursive: true });
  }
}

/** False if the node names the damage, as it starts or when it is searched. Throws if it does neither that nor right. */
async function isServed(node: NodeProcess, expected: unknown): Promise<boolean> {
  node.output = '';
  try {
    await node.start();
  } catch (error) {
    if (/^pleiad: .*\n$/.test(node.output)) return false;
    throw error;
  }
  const { status, body } = await node.http.request('GET', SEARCH);
  if (status === 200) assert.deepEqual(body, expected);
  else assert.match(JSON.stringify(body), NAMED_DAMAGE);
  return status === 200;
}
