import type { ClusterState } from '#proto/internal/state.js';
import { illegalArgument } from '#shared/errors/common.js';

/** Every node holds them all, and every master writes them with each change of state. */
const TOTAL_CHARS_MAX = 16 << 20;
const CHARS_PER_VALUE = 16;

/** The maps of the state that hold what users define. */
const KINDS = [
  'roles',
  'users',
  'apiKeys',
  'scripts',
  'pipelines',
  'indexTemplates',
  'componentTemplates',
  'legacyTemplates',
] as const;

/** Definitions never change, so each is measured once. */
const sizes = new WeakMap<object, number>();

/** Returns `state`, which has just been given a definition. Throws if they now take too much room. */
export function withinDefinitionLimit(state: ClusterState): ClusterState {
  let total = 0;
  for (const kind of KINDS) {
    for (const [name, definition] of state[kind]) {
      const size = sizes.get(definition) ?? sizeOf(definition);
      sizes.set(definition, size);
      total += name.length + size;
    }
  }
  if (total <= TOTAL_CHARS_MAX) return state;
  throw illegalArgument(
    `stored scripts, templates and other definitions may take [${TOTAL_CHARS_MAX >> 20}mb] in all: delete some`,
  );
}

function sizeOf(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return CHARS_PER_VALUE + value.length;
  if (typeof value !== 'object' || value === null) return CHARS_PER_VALUE;
  const parts: unknown[] = value instanceof Map ? [...value] : Object.values(value);
  return parts.reduce<number>((sum, part) => sum + sizeOf(part), CHARS_PER_VALUE);
}
