// Runs the installed command that is named as the argument, with its data in the current folder.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { exercise } from './exercise.js';

const command = process.argv[2];
assert.match(execFileSync(command, ['--version'], { encoding: 'utf8' }), /^pleiad \d/);

const node = spawn(command, ['-E', 'http.port=0', '-Etransport.port=0'], { stdio: ['ignore', 'pipe', 'inherit'] });
const exited = once(node, 'exit');
process.on('exit', () => node.kill('SIGKILL'));

async function urlOnceStarted() {
  for await (const line of createInterface(node.stdout)) {
    const { msg, url } = JSON.parse(line);
    if (msg === 'started') return url;
  }
  throw new Error('the node did not start');
}

await exercise(await urlOnceStarted());
node.stdout.resume();
node.kill('SIGTERM');
assert.deepEqual(await exited, [0, null]);
