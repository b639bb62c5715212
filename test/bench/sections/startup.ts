import { setTimeout as sleep } from 'node:timers/promises';
import { NodeProcess } from '../../harness/node-process.js';
import type { Bench, Section } from '../bench.js';
import { timeClients } from '../client/connection.js';
import { formatNumber, printTable, progress } from '../report.js';
import { residentBytes } from '../resources.js';
import { median } from '../rounds.js';

const IDLE_MS = 2000;

interface Start {
  readonly firstAnswerMs: number;
  readonly residentMb: number;
}

export const startup: Section = {
  name: 'startup',
  async run(bench: Bench): Promise<void> {
    progress('Start-up');
    const starts: Start[] = [];
    while (starts.length < bench.options.rounds) starts.push(await measureStart(bench));
    const cell = (figure: keyof Start): string => formatNumber(median(starts.map((start) => start[figure])));
    printTable(
      'An empty node',
      ['', 'Pleiad'],
      [
        ['ms from process start to first answer', cell('firstAnswerMs')],
        ['MB resident when idle', cell('residentMb')],
      ],
    );
  },
};

async function measureStart(bench: Bench): Promise<Start> {
  const node = await NodeProcess.create();
  bench.onClose(() => node.dispose());
  // Not by fetch, whose first call spends tens of milliseconds loading itself.
  const request = [Buffer.from('GET /_cluster/health HTTP/1.1\r\nHost: localhost\r\n\r\n')];
  const startMs = performance.now();
  await node.start();
  await timeClients(new URL(node.url), 1, (connection) => connection.send(request));
  const firstAnswerMs = performance.now() - startMs;
  await sleep(IDLE_MS);
  const residentMb = residentBytes(node) / 1e6;
  await node.dispose();
  return { firstAnswerMs, residentMb };
}
