import type { IngestServiceDefinition } from '#proto/internal/ingest.js';
import { toFailure } from '#shared/errors/error.js';
import type { Service } from '#shared/rpc/service.js';
import type { Bulk } from './bulk.js';

/** Replaces each item that names a pipeline by what the pipeline makes of it. */
export async function runPipelines(bulk: Bulk, ingest: Service<typeof IngestServiceDefinition>): Promise<void> {
  const slots: number[] = [];
  bulk.forEachPending(({ pipeline }, slot) => {
    if (pipeline !== undefined && pipeline !== '_none') slots.push(slot);
  });
  if (slots.length === 0) return;

  try {
    const { results } = await ingest.run({ items: slots.map((slot) => bulk.items[slot]) });
    results.forEach(({ item, failure }, place) => {
      if (failure !== undefined) bulk.fail(slots[place], failure);
      if (item !== undefined) bulk.items[slots[place]] = item;
    });
  } catch (error) {
    const failure = toFailure(error);
    for (const slot of slots) bulk.fail(slot, failure);
  }
}
