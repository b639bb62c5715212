import { afterEach, describe, expect, it, vi } from 'vitest';
import { LogFile } from '../../services/data/log/log-file.js';
import { Replica } from '../../services/data/replication/replica.js';
import { Receipts } from '../../services/data/shard/receipts.js';
import { Acceptor } from '../../services/master/coordination/acceptor.js';
import { simulate } from './simulate.js';

const SEEDS = 200;
const SEEDS_EACH = 50;
const SEARCHED_SEEDS = 400;

afterEach(() => vi.restoreAllMocks());

describe('a cluster under faults', () => {
  const firsts = Array.from({ length: SEEDS / SEEDS_EACH }, (_, i) => 1 + i * SEEDS_EACH);

  it.each(firsts)(`keeps its promises for ${SEEDS_EACH} seeds from %i`, async (first) => {
    const totals = { acknowledgedWrites: 0, terms: 0, primaryTerms: 0 };
    for (let seed = first; seed < first + SEEDS_EACH; seed++) {
      const summary = await simulate(seed).catch((cause) => {
        throw new Error(`replay with: make soak ARGS="--from ${seed} --seeds 1 --tell"`, { cause });
      });
      for (const key of Object.keys(totals)) totals[key] += summary[key];
    }
    // The runs did write, elect and fail over.
    expect(totals.acknowledgedWrites).toBeGreaterThan(50 * SEEDS_EACH);
    expect(totals.terms).toBeGreaterThan(2 * SEEDS_EACH);
    expect(totals.primaryTerms).toBeGreaterThan(2 * SEEDS_EACH);
  });

  it('tells the same story each time that a seed is run', async () => {
    const run = async (seed) => {
      const lines = [];
      return { ...(await simulate(seed, (line) => lines.push(line))), lines };
    };
    for (const seed of [2, 3, 4]) expect(await run(seed)).toEqual(await run(seed));
    expect((await run(2)).trace).not.toBe((await run(3)).trace);
  });
});

describe('the simulation catches', () => {
  async function expectFailure(pattern) {
    for (let seed = 1; seed <= SEARCHED_SEEDS; seed++) {
      const message = await simulate(seed).then(
        () => '',
        (error) => error.message,
      );
      if (pattern.test(message)) return;
    }
    expect.fail(`no seed failed with ${pattern}`);
  }

  it('a write that is acknowledged before it is synced', async () => {
    vi.spyOn(LogFile.prototype, 'sync').mockResolvedValue();
    vi.spyOn(LogFile.prototype, 'mark').mockResolvedValue();
    await expectFailure(/acknowledged .* was lost/);
  });

  it('a replica that takes writes from a primary of an earlier term', async () => {
    vi.spyOn(Replica.prototype, 'checkFence').mockReturnValue();
    vi.spyOn(Replica.prototype, 'alignedEngine').mockImplementation(function () {
      return this.copy.require();
    });
    await expectFailure(/was lost|copies of shard .* differ/);
  });

  it('a master that votes twice in one term', async () => {
    const { vote } = Acceptor.prototype;
    vi.spyOn(Acceptor.prototype, 'vote').mockImplementation(async function (term) {
      return (await vote.call(this, term)) ?? this.ballot(term);
    });
    await expectFailure(/two leaders in term/);
  });

  it('a retried write that is applied again', async () => {
    vi.spyOn(Receipts.prototype, 'get').mockReturnValue(undefined);
    await expectFailure(/applied twice/);
  });
});
