// What a user's own test does. The process must then exit by itself.
import assert from 'node:assert/strict';
import * as pleiad from 'pleiad';
import { connect } from 'pleiad/client';
import { exercise } from './exercise.js';

assert.deepEqual(Object.keys(pleiad), ['start']);
const node = await pleiad.start();
await exercise(node.url);
const client = connect(node.grpcAddress);
assert.ok((await client.search.search({})).hits.length > 0);
client.close();
await node.stop();
setTimeout(() => assert.fail(`still running: ${process.getActiveResourcesInfo()}`), 10_000).unref();
