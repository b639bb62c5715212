// The entry point of a worker thread.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Workspace } from '#shared/engine/kernels/workspace.js';
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import type { FielddataAccount } from '#shared/engine/segment/columns/fielddata.js';
import { PagedFile } from '#shared/engine/segment/file/paged-file.js';
import { type Leaf, leavesOf } from '#shared/engine/segment/leaf.js';
import { Segment } from '#shared/engine/segment/segment.js';
import { cancelled } from '#shared/errors/common.js';
import { PleiadError, toFailure } from '#shared/errors/error.js';
import { sweepGarbage } from '#shared/runtime/garbage.js';
import { once } from '#shared/runtime/once.js';
import { ReplyBudget } from '#shared/runtime/reply-budget.js';
import { CANCELLED_JOB, UNSTORED_RUNS } from '../store/cache-layout.js';
import type { SegmentFile } from '../store/segment-store.js';
import { CachedPages } from './cached-pages.js';
import { FielddataLedger } from './fielddata-ledger.js';
import { compileSchema, type JobContext } from './job-context.js';
import { runJob } from './jobs.js';
import type { JobMessage, News, ThreadData, WorkerMessage } from './protocol.js';

const UNSTORED_RUNS_MAX = 8;

const port = parentPort as MessagePort;
const { layout, mailbox, workspace: workspaceStart, memory } = workerData as ThreadData;
const workspace = new Workspace(layout.memory, workspaceStart);
const pages: CachedPages = new CachedPages(layout, mailbox, (file, page) =>
  send({ kind: 'miss', file, page, isScan: pages.isScan }),
);

// All are opened on first use, so that one which fails to open fails a job, and is tried again by the next.
const tables = new Map<number, Int32Array>();
const segments = new Map<number, Segment>();
const lists = new Map<number, () => Leaf[]>();
const mappings = new Map<string, () => Mapping>();
const fielddata = new FielddataLedger();
let jobId = 0;

/** It copies. Once a thread has given a buffer away, V8 checks for that in all of its typed-array loops, at a high cost. */
function send(message: WorkerMessage): void {
  port.postMessage(message);
}

function takeIn(news: News): void {
  for (const id of news.files) [tables, segments].forEach((known) => known.delete(id));
  for (const id of news.files) fielddata.forget(id);
  for (const [id, table] of news.tables) tables.set(id, table);
  for (const id of news.lists) lists.delete(id);
  for (const key of news.schemas) mappings.delete(key);
}

function segmentOf(file: SegmentFile): Segment {
  let segment = segments.get(file.id);
  if (segment === undefined) {
    const source = pages.source(file, tables.get(file.id) as Int32Array);
    segments.set(
      file.id,
      (segment = new Segment(new PagedFile(workspace, source), file.sizeBytes, fielddataAccount(file.id))),
    );
  }
  return segment;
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

function contextOf({ schema, segments: list }: JobMessage): JobContext {
  if (typeof schema === 'object')
    mappings.set(
      schema.key,
      once(() => compileSchema(schema)),
    );
  if (typeof list === 'object') {
    const open = (): Leaf[] =>
      leavesOf(list.parts.map(({ file, deletions }) => ({ segment: segmentOf(file), deletions })));
    lists.set(list.id, once(open));
  }
  return {
    workspace,
    leaves: lists.get((typeof list === 'object' ? list.id : list) ?? -1)?.() ?? [],
    mapping: mappings.get((typeof schema === 'object' ? schema.key : schema) ?? '') as () => Mapping,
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

sweepGarbage(memory);
port.on('message', (job: JobMessage) => {
  if (job.news !== undefined) takeIn(job.news);
  jobId = job.id;
  pages.isScan = job.name === 'merge';
  send(answer(job));
});
send({ kind: 'ready' });
