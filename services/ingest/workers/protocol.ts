// What the main thread and an ingest worker say to each other.
import type { SimulateRequest } from '#proto/internal/ingest.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { Failure } from '#proto/v1/common.js';
import type { IngestStats } from '#proto/v1/nodes.js';
import type { WriteDestination, SimulatePipelineResponse } from '#proto/v1/pipelines.js';

/** The part of the cluster state that pipelines read. */
export type Definitions = Pick<ClusterState, 'pipelines' | 'scripts'>;

/** JSON documents, end to end. */
interface PackedDocuments {
  readonly bytes: Uint8Array;
  readonly ends: Uint32Array;
}

export interface Heading extends WriteDestination {
  readonly pipeline: string;
  /** JSON: the script of a scripted upsert, which makes the document that the pipeline sees. */
  readonly upsertScript: string | undefined;
}

export interface Batch extends PackedDocuments {
  readonly headings: readonly Heading[];
}

/** What became of a document, if more than a new source. */
export interface Remark {
  readonly failure?: Failure;
  readonly isDropped?: boolean;
  /** The item has no document to insert after all. */
  readonly isUntouched?: boolean;
  readonly destination?: WriteDestination;
}

export interface BatchOutput extends PackedDocuments {
  /** By place in the batch. */
  readonly remarks: ReadonlyMap<number, Remark>;
  readonly stats: IngestStats;
}

export interface Jobs {
  run: { input: Batch; output: BatchOutput };
  simulate: { input: SimulateRequest; output: SimulatePipelineResponse };
}

export type JobName = keyof Jobs;

/** A point at which an earlier attempt at the job lost its thread. The next attempt fails there instead. */
export interface Obstacle {
  /** The document's place in the job. */
  readonly document: number;
  /** Which of the document's pattern searches, counting from 1. At 0 the document as a whole fails. */
  readonly search: number;
  readonly reason: string;
}

export interface JobMessage {
  readonly name: JobName;
  readonly input: unknown;
  readonly obstacles: readonly Obstacle[];
  /** Unset if the worker has the current ones. */
  readonly definitions: Definitions | undefined;
}

export type JobReply = { readonly output: unknown } | { readonly failure: Failure };

// The cells of the shared array in which a worker shows where it is.
export const AT_DOCUMENT = 0;
export const AT_SEARCH = 1;
/** In `AT_DOCUMENT`, before the first document and after the last. */
export const NO_DOCUMENT = -1;
