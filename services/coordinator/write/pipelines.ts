import type { IngestResult, IngestServiceDefinition } from '#proto/internal/ingest.js';
import type { ClusterState } from '#proto/internal/state.js';
import { Action, type WriteItem } from '#proto/v1/documents.js';
import { writeIndexOf } from '#shared/cluster/names/index-groups.js';
import { indexSettings } from '#shared/cluster/state.js';
import { templateSettingsFor } from '#shared/cluster/templates.js';
import { PleiadError, toFailure } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { NO_PIPELINE, pipelineSettings } from '#shared/settings/index-settings.js';
import { Settings } from '#shared/settings/setting.js';
import type { CoordinatorContext } from '../context.js';
import type { Bulk } from './bulk.js';
import { resolveDatedNames } from './destination.js';

type Ingest = Service<typeof IngestServiceDefinition>;
type Stage = keyof typeof pipelineSettings;

/**
 * Replaces each item by what its pipelines make of it. First comes the one that it names, or else its index's default.
 * Then comes the final pipeline of the index that it is by then bound for.
 */
export async function runPipelines(
  bulk: Bulk,
  { runtime, view }: CoordinatorContext,
  ingest: Ingest,
  call: Call,
): Promise<void> {
  const { state } = view;
  const settingsOf = settingsByName(state);
  for (const stage of ['default', 'final'] as const) {
    const { slots, items } = itemsWithPipeline(bulk, stage, settingsOf);
    if (slots.length === 0) continue;
    try {
      const { results } = await ingest.run({ items, stateVersion: state.version }, call);
      results.forEach((result, place) => takeIn(bulk, slots[place], result, stage));
      // A pipeline may have named another index.
      resolveDatedNames(bulk, runtime.clock.now());
    } catch (error) {
      const failure = toFailure(error);
      for (const slot of slots) bulk.fail(slot, failure);
    }
  }
}

function itemsWithPipeline(
  bulk: Bulk,
  stage: Stage,
  settingsOf: (name: string) => Settings,
): { slots: number[]; items: WriteItem[] } {
  const slots: number[] = [];
  const items: WriteItem[] = [];
  let index: string | undefined;
  let ofIndex = NO_PIPELINE;
  bulk.forEachPending((item, slot) => {
    if (item.index !== index) ofIndex = settingsOf((index = item.index)).get(pipelineSettings[stage]);
    const pipeline = stage === 'default' ? (item.pipeline ?? ofIndex) : ofIndex;
    if (pipeline === NO_PIPELINE || !bringsDocument(item)) return;
    slots.push(slot);
    items.push(pipeline === item.pipeline ? item : { ...item, pipeline });
  });
  return { slots, items };
}

/** False too for an item that validation is about to refuse. */
function bringsDocument({ action, source, update, pipeline }: WriteItem): boolean {
  if (action === Action.INDEX || action === Action.CREATE) return source.length > 0;
  if (action !== Action.UPDATE || update === undefined || (pipeline ?? NO_PIPELINE) !== NO_PIPELINE) return false;
  return update.docAsUpsert ? source.length > 0 : update.upsert !== undefined;
}

function takeIn(bulk: Bulk, slot: number, { item, failure }: IngestResult, stage: Stage): void {
  if (failure !== undefined) return bulk.fail(slot, failure);
  if (item === undefined) return bulk.drop(slot);
  const { index } = bulk.items[slot];
  if (stage === 'final' && item.index !== index) {
    const reason = `final pipeline can't change the target index (from [${index}] to [${item.index}])`;
    return bulk.fail(slot, toFailure(new PleiadError(400, 'illegal_state_exception', reason)));
  }
  bulk.items[slot] = item;
}

/** Looks each name up once. */
function settingsByName(state: ClusterState): (name: string) => Settings {
  const known = new Map<string, Settings>();
  return (name) => {
    if (!known.has(name)) known.set(name, settingsForWrite(state, name));
    return known.get(name) as Settings;
  };
}

/** An index that the write will create gets its settings from templates. */
function settingsForWrite(state: ClusterState, name: string): Settings {
  try {
    const index = writeIndexOf(state, name);
    return index === undefined ? templateSettingsFor(state, name) : indexSettings(index);
  } catch (error) {
    // Routing refuses a name that cannot be written to, unless a pipeline has changed it by then.
    if (error instanceof PleiadError) return Settings.EMPTY;
    throw error;
  }
}
