import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Random } from '../../test/bench/random.js';
import { ThreadPool } from './thread-pool.js';

const LINE_MAX = 3;

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Its jobs end when the test says so. */
function manualThread(events) {
  const waiting = [];
  let beganMs = 0;
  const thread = {
    job: undefined,
    start(job) {
      thread.job = job;
      beganMs = Date.now();
    },
    finish() {
      thread.job.timesDone++;
      thread.start(waiting.shift());
      if (thread.job === undefined) events.idle();
      else events.advanced();
    },
    line: {
      get length() {
        return waiting.length;
      },
      get backlog() {
        return waiting.length;
      },
      get hasRoom() {
        return waiting.length < LINE_MAX;
      },
      get last() {
        return waiting.at(-1);
      },
      get busyMs() {
        return Date.now() - beganMs;
      },
      add: (job) => waiting.push(job),
      takeBack: () => waiting.pop(),
    },
  };
  return thread;
}

const poolOf = (threads) =>
  new ThreadPool({ name: 'search', threads, queueMax: 1000 }, (_, events) => manualThread(events));
const busyIn = (pool) => [...pool.threads].filter(({ job }) => job !== undefined);

function submit(pool, sparesThread) {
  const job = { sparesThread, timesDone: 0, reject: (error) => expect.unreachable(error.message) };
  pool.submit(job);
  return job;
}

it('keeps its last thread from jobs that spare it, until their line is full', () => {
  const pool = poolOf(2);
  for (let i = 0; i <= LINE_MAX; i++) submit(pool, true);
  expect(pool.stats()).toMatchObject({ active: 1, queued: LINE_MAX });
  expect([pool.isBehindBy(LINE_MAX), poolOf(2).isBehindBy(0)]).toEqual([true, false]);
  submit(pool, true);
  expect(pool.stats()).toMatchObject({ active: 2, queued: LINE_MAX });
});

it('gives its last thread to such a job once the one ahead of it stalls', () => {
  const pool = poolOf(2);
  const jobs = [submit(pool, true), submit(pool, true)];
  expect(busyIn(pool)).toHaveLength(1);
  vi.advanceTimersByTime(5);
  expect(busyIn(pool).map(({ job }) => jobs.indexOf(job))).toEqual([0, 1]);
});

it.each([1, 2, 4])('does each job once, and lines none up at an idle thread, with %i threads', (threads) => {
  const random = new Random(threads);
  const pool = poolOf(threads);
  const jobs = [];
  for (let step = 0; step < 3000; step++) {
    const busy = busyIn(pool);
    if (random.fraction() < 0.1) vi.advanceTimersByTime(3);
    else if (busy.length > 0 && random.fraction() < 0.55) random.pick(busy).finish();
    else jobs.push(submit(pool, random.fraction() < 0.7));
    expect([...pool.threads].filter(({ job, line }) => job === undefined && line.length > 0)).toEqual([]);
  }
  while (busyIn(pool).length > 0) busyIn(pool)[0].finish();
  expect(jobs.filter(({ timesDone }) => timesDone !== 1)).toEqual([]);
});
