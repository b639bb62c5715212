import { DataServiceDefinition, type ScriptedDocument } from '#proto/internal/data.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import { withStoredScript } from '#shared/cluster/stored-scripts.js';
import { illegalArgument, tooLarge } from '#shared/errors/common.js';
import { parseExact } from '#shared/json/parse.js';
import type { Call } from '#shared/rpc/service.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseScript } from '#shared/script/spec.js';
import type { CoordinatorContext } from '../context.js';
import type { Found } from './job.js';

const BATCH_BYTES_MAX = 256 << 20;

/** A document as it is to be written. */
export interface Transformed extends Omit<ScriptedDocument, 'source'> {
  readonly source: Buffer;
}

/** Gives one for each, in their order. */
export type Transform = (documents: readonly Found[], call: Call) => Promise<Transformed[]>;

/** Without a script, sources stay the bytes that they are. A stored script is read once, so a task runs one version. */
export function transformOf({ runtime, transport, view }: CoordinatorContext, given: string | undefined): Transform {
  if (given === undefined) return async (documents) => documents.map(unchanged);
  const script = withStoredScript(given, view.state);
  programOf(parseScript(parseExact(script)).source);
  // A script may run for long, and only data nodes have threads to spare for that.
  const data = serviceOfRole(DataServiceDefinition, 'data', transport, view);

  return async (found, call) => {
    const inputs = found.map(unchanged).map((document) => ({ ...document, source: document.source.toString() }));
    const outputs: Transformed[] = [];
    let bytes = 0;
    while (outputs.length < inputs.length) {
      const request = { script, documents: inputs.slice(outputs.length), nowMs: runtime.clock.now() };
      for (const document of (await data.transformDocuments(request, call)).documents) {
        const source = Buffer.from(document.source);
        outputs.push({ ...document, source });
        bytes += source.length;
      }
      if (bytes > BATCH_BYTES_MAX) {
        throw tooLarge(`the script made a batch of more than [${BATCH_BYTES_MAX >> 20}mb]: use smaller batches`);
      }
    }
    return outputs;
  };
}

function unchanged({ index, id, routing, version, source }: Found): Transformed {
  if (source === undefined) throw illegalArgument(`[${index}][${id}] didn't store _source`);
  return { op: 'index', index, id, routing, version, source };
}
