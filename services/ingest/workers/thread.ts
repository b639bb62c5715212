// The entry point of an ingest worker.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { SimulateRequest } from '#proto/internal/ingest.js';
import { toFailure } from '#shared/errors/error.js';
import { Catalog } from '../pipeline/catalog.js';
import { progress } from './progress.js';
import type { Batch, JobMessage, JobReply } from './protocol.js';
import { runBatch } from './run-batch.js';
import { simulate } from './simulate.js';

const port = parentPort as MessagePort;
let catalog = new Catalog({ pipelines: new Map(), scripts: new Map() });

function answer({ name, input }: JobMessage): JobReply {
  try {
    return { output: name === 'run' ? runBatch(input as Batch, catalog) : simulate(input as SimulateRequest, catalog) };
  } catch (error) {
    return { failure: toFailure(error) };
  } finally {
    progress.endDocuments();
  }
}

port.on('message', (job: JobMessage) => {
  if (job.definitions !== undefined) catalog = new Catalog(job.definitions);
  progress.startJob(workerData as Int32Array, job.obstacles);
  port.postMessage(answer(job));
});
