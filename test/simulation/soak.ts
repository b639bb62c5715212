// `make soak` runs seeds 1 to 10,000. `make soak ARGS="--from 42 --seeds 1 --tell"` replays one, and tells what happens.
import { parseArgs } from 'node:util';
import { simulate } from './simulate.js';

const REPORT_EVERY = 500;

const { values } = parseArgs({
  options: {
    from: { type: 'string', default: '1' },
    seeds: { type: 'string', default: '10000' },
    tell: { type: 'boolean' },
  },
});
const [from, seeds] = [Number(values.from), Number(values.seeds)];
if (!Number.isInteger(from) || !Number.isInteger(seeds)) throw new Error('--from and --seeds take whole numbers');

const totals = { seeds: 0, failed: 0, acknowledgedWrites: 0, terms: 0, primaryTerms: 0 };
for (let seed = from; seed < from + seeds; seed++) {
  try {
    const summary = await simulate(seed, values.tell ? console.log : undefined);
    for (const key of ['acknowledgedWrites', 'terms', 'primaryTerms'] as const) totals[key] += summary[key];
  } catch (error) {
    totals.failed++;
    console.error(`seed ${seed} failed:`, values.tell ? error : (error as Error).message.split('\n')[0]);
  }
  if (++totals.seeds % REPORT_EVERY === 0 || totals.seeds === seeds) console.log(JSON.stringify(totals));
}
process.exitCode = Number(totals.failed > 0);
