import type { WriteDestination } from '#proto/v1/pipelines.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { destinationOf, METADATA_KEYS, metadataOf } from './metadata.js';
import type { Trace } from './trace.js';

/** A document on its way through a pipeline. Processors change it in place. */
export class IngestDocument {
  isDropped = false;
  /** Set while a verbose simulation is following the document. */
  trace: Trace | undefined;
  /** The ids of the pipelines that the document is in, the innermost last. */
  readonly pipelines: string[] = [];
  // Most pipelines look at neither, so they are made on first use.
  private knownMetadata: JsonObject | undefined;
  private knownIngest: JsonObject | undefined;

  constructor(
    public source: JsonObject,
    private readonly firstDestination: WriteDestination,
    private readonly timestamp: string,
  ) {}

  /** `_index`, `_id` and the like, which processors address as if they were fields of the source. */
  get metadata(): JsonObject {
    return (this.knownMetadata ??= metadataOf(this.firstDestination));
  }

  /** `_ingest`, which lasts only as long as the pipeline runs. */
  get ingest(): JsonObject {
    this.knownIngest ??= { pipeline: undefined, timestamp: this.timestamp };
    const pipeline = this.pipelines.at(-1);
    if (pipeline === undefined) delete this.knownIngest.pipeline;
    else this.knownIngest.pipeline = pipeline;
    return this.knownIngest;
  }

  get mayHaveMoved(): boolean {
    return this.knownMetadata !== undefined;
  }

  /** The object that holds a top-level field of this name. */
  ownerOf(key: string): JsonObject {
    return METADATA_KEYS.has(key) ? this.metadata : this.source;
  }

  destination(): WriteDestination {
    return destinationOf(this.metadata);
  }
}

/** Numbers keep their spelling, so that `10.0` still maps as a float, and a long keeps its 64 bits. */
export function parseSource(text: string): JsonObject {
  const source = parseExact(text);
  if (!isObject(source)) throw new PleiadError(400, 'mapper_parsing_exception', 'a document must be a JSON object');
  return source;
}

/** Looking for an exact number among a document's values costs as much as printing them, so its trace is looked for. */
export function printSource(source: JsonObject): string {
  const text = JSON.stringify(source);
  return text.includes('isLosslessNumber') ? stringify(source) : text;
}
