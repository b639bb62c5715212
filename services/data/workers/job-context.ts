import type { Schema } from '#proto/internal/storage.js';
import type { Workspace } from '#shared/engine/kernels/workspace.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import type { PageSink } from '#shared/engine/segment/file/pages.js';
import type { Leaf } from '#shared/engine/segment/leaf.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import type { ReplyBudget } from '#shared/runtime/reply-budget.js';
import { Settings } from '#shared/settings/setting.js';

/** What a job's options have become where it runs. */
export interface JobContext {
  readonly workspace: Workspace;
  readonly leaves: readonly Leaf[];
  readonly sink: PageSink;
  readonly reply: ReplyBudget;
  mapping(): Mapping;
  /** Throws if the job has been cancelled. */
  checkpoint(): void;
}

export function compileSchema({ mapping, settings }: Pick<Schema, 'mapping' | 'settings'>): Mapping {
  return compileMapping(parseJson(mapping || '{}') as JsonObject, Settings.decode(settings));
}
