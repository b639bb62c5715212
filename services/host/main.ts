#!/usr/bin/env node
import { PleiadError } from '#shared/errors/error.js';
import { spareCollections } from '#shared/runtime/garbage.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import { parseCommandLine, settingsOf, usage } from './command-line.js';
import { isSystemError } from './start-failure.js';
import { version } from './version.js';

/** A stop that takes longer is cut short, which loses no more than `kill -9` does. */
const STOP_TIMEOUT_MS = 60_000;

/** A repeated signal changes nothing: a terminal and a parent process often both send one. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => resolve());
  });
}

async function load(args: string[]): Promise<void> {
  const { runLoad } = await import('./load/command.js');
  process.exitCode = await runLoad(args, process.env);
}

async function main(): Promise<void> {
  if (process.argv[2] === 'health') return checkHealth(process.argv.slice(3));
  if (process.argv[2] === 'load') return load(process.argv.slice(3));
  const commandLine = parseCommandLine(process.argv.slice(2));
  if (commandLine.help) return console.log(usage());
  if (commandLine.version) return console.log(`pleiad ${version}`);

  const settings = await settingsOf(commandLine, process.env);
  const { startNode } = await import('./node.js');
  // V8's flags hold for a whole process, so a node that runs inside a user's leaves them alone.
  spareCollections(planMemory(settings));
  const toldToStop = stopSignal();
  void toldToStop.then(() => setTimeout(() => fail('the node did not stop in time'), STOP_TIMEOUT_MS));
  const node = await startNode(settings);
  await toldToStop;
  await node.stop();
  process.exit(0);
}

async function checkHealth(args: string[]): Promise<void> {
  const commandLine = parseCommandLine(args);
  if (commandLine.help) return console.log(usage());
  const { whyUnhealthy } = await import('./health-check.js');
  const reason = await whyUnhealthy(await settingsOf(commandLine, process.env));
  if (reason !== undefined) fail(reason);
  console.log('serving');
}

function fail(reason: string): never {
  console.error(`pleiad: ${reason.replace(/\s*[\r\n]\s*/g, ' ')}`);
  process.exit(1);
}

try {
  await main();
} catch (error) {
  if (error instanceof PleiadError || isSystemError(error)) fail(error.message);
  throw error;
}
