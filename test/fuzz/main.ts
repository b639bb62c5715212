// `make fuzz` sends spoilt requests to a node, and fails on a 500, a hang or a crash.
// `ARGS="--from 42 --cases 1"` runs one case again.
import { parseArgs } from 'node:util';
import { Fuzzer } from './fuzzer.js';

const { values } = parseArgs({
  options: { from: { type: 'string', default: '1' }, cases: { type: 'string', default: '50000' } },
});
const first = Number(values.from);
const tallies: Record<string, { cases: number; accepted: number; faults: number }> = {};

let isInterrupted = false;
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (isInterrupted = true));

const fuzzer = await Fuzzer.start();
try {
  for (let number = first; number < first + Number(values.cases); number++) {
    const { target, isAccepted, fault } = await fuzzer.run(number);
    if (isInterrupted) break;
    const tally = (tallies[target] ??= { cases: 0, accepted: 0, faults: 0 });
    tally.cases++;
    if (isAccepted) tally.accepted++;
    if (fault === undefined) continue;
    tally.faults++;
    console.error(fault);
    process.exitCode = 1;
    if (fuzzer.node.pid === undefined) break;
  }
} finally {
  await fuzzer.node.dispose();
}
console.table(tallies);
