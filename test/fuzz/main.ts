// `make fuzz` sends spoilt requests to a node and then spoils its files. It fails on a bug, a hang or a crash.
// `ARGS="--from 42 --cases 1 --rounds 0"` sends one case again.
import { parseArgs } from 'node:util';
import { Fuzzer, type Outcome } from './fuzzer.js';
import { spoilStoredFiles } from './stored-files.js';

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    cases: { type: 'string', default: '50000' },
    rounds: { type: 'string', default: '30' },
  },
});

async function* outcomesOf(fuzzer: Fuzzer): AsyncGenerator<Outcome> {
  const first = Number(values.from);
  for (let number = first; number < first + Number(values.cases); number++) {
    yield await fuzzer.run(number);
    if (fuzzer.node.pid === undefined) return;
  }
  yield* spoilStoredFiles(fuzzer, first, Number(values.rounds));
}

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort());

const tallies: Record<string, { cases: number; accepted: number; faults: number }> = {};
const fuzzer = await Fuzzer.start();
try {
  for await (const { target, isAccepted, fault } of outcomesOf(fuzzer)) {
    if (interruption.signal.aborted) break;
    const tally = (tallies[target] ??= { cases: 0, accepted: 0, faults: 0 });
    tally.cases++;
    if (isAccepted) tally.accepted++;
    if (fault === undefined) continue;
    tally.faults++;
    console.error(fault);
    process.exitCode = 1;
  }
} finally {
  await fuzzer.node.dispose();
}
console.table(tallies);
