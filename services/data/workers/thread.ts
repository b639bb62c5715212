// The entry point of a worker thread.
import { constants, getPriority, setPriority } from 'node:os';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Workspace } from '#shared/engine/kernels/workspace.js';
import type { FielddataAccount } from '#shared/engine/segment/columns/fielddata.js';
import { cancelled } from '#shared/errors/common.js';
import { PleiadError, toFailure } from '#shared/errors/error.js';
import { sweepGarbage } from '#shared/runtime/garbage.js';
import { ReplyBudget } from '#shared/runtime/reply-budget.js';
import { CANCELLED_JOB, UNSTORED_RUNS } from '../store/cache-layout.js';
import { CachedPages } from './cached-pages.js';
import { FielddataLedger } from './fielddata-ledger.js';
import { Holdings } from './holdings.js';
import type { JobContext } from './job-context.js';
import { takeTicket } from './job-line.js';
import { runJob } from './jobs.js';
import type { JobMessage, ThreadData, WorkerMessage } from './protocol.js';

const UNSTORED_RUNS_MAX = 8;

const port = parentPort as MessagePort;
const { layout, mailbox, workspace: workspaceStart, memory, niceness } = workerData as ThreadData;
const workspace = new Workspace(layout.memory, workspaceStart);
const pages: CachedPages = new CachedPages(layout, mailbox, (file, missed) =>
  send({ kind: 'miss', file, pages: missed, isScan: pages.isScan }),
);
const holdings = new Holdings(workspace, pages, fielddataAccount);
const fielddata = new FielddataLedger();
let jobId = 0;

/** It copies. Once a thread has given a buffer away, V8 checks for that in all of its typed-array loops, at a high cost. */
function send(message: WorkerMessage): void {
  port.postMessage(message);
}

function fielddataAccount(file: number): FielddataAccount {
  return {
    checkpoint,
    admit(field, bytes) {
      fielddata.checkRoom(field, bytes, memory.fielddataBytes);
      fielddata.add(file, field, bytes);
      send({ kind: 'fielddata', file, field, bytes });
    },
  };
}

function checkpoint(): void {
  if (Atomics.load(mailbox, CANCELLED_JOB) === jobId) throw cancelled();
}

function contextOf(job: JobMessage): JobContext {
  const { leaves, mapping } = holdings.open(job);
  return {
    workspace,
    leaves,
    mapping,
    checkpoint,
    reply: new ReplyBudget(memory.replyBytes),
    sink(run) {
      checkpoint();
      Atomics.add(mailbox, UNSTORED_RUNS, 1);
      send({ kind: 'pages', pages: run });
      Atomics.wait(mailbox, UNSTORED_RUNS, UNSTORED_RUNS_MAX);
    },
  };
}

function answer(job: JobMessage): WorkerMessage {
  try {
    return { kind: 'done', output: runJob(job.name, job.input, contextOf(job)) };
  } catch (error) {
    return {
      kind: 'failed',
      failure: toFailure(error),
      stack: error instanceof PleiadError ? undefined : (error as Error).stack,
    };
  } finally {
    pages.unpinAll();
  }
}

// Only Linux gives each thread a priority of its own.
if (niceness > 0 && process.platform === 'linux')
  setPriority(Math.min(getPriority() + niceness, constants.priority.PRIORITY_LOW));
sweepGarbage(memory);
port.on('message', (job: JobMessage) => {
  job.news?.files.forEach((id) => fielddata.forget(id));
  holdings.learn(job);
  if (job.ticket !== undefined && !takeTicket(mailbox, job.ticket, job.id)) return;
  jobId = job.id;
  pages.isScan = job.name === 'merge';
  send(answer(job));
});
send({ kind: 'ready' });
