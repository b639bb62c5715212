import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import type { FieldNode, MappingNode, ObjectNode } from '../tree.js';

export type MergeReason = 'put' | 'dynamic';

export function mergeNodes(current: MappingNode, update: MappingNode, reason: MergeReason): MappingNode {
  if (current.kind === 'object' && update.kind === 'object') {
    if (reason === 'put') checkEnabled(current, update);
    if (reason === 'put') checkNested(current, update);
    return mergeObjects(current, update, reason);
  }
  if (reason === 'dynamic') return current;
  if (current.kind === 'field' && update.kind === 'field') return mergeFields(current, update);
  throw illegalArgument(`can't merge a non object mapping [${current.path}] with an object mapping`);
}

export function mergeObjects(current: ObjectNode, update: ObjectNode, reason: MergeReason): ObjectNode {
  const children = new Map(current.children);
  for (const [name, child] of update.children) {
    const existing = children.get(name);
    children.set(name, existing === undefined ? child : mergeNodes(existing, child, reason));
  }
  if (reason === 'dynamic') return { ...current, children };
  return {
    ...current,
    dynamic: update.dynamic ?? current.dynamic,
    enabled: update.enabled ?? current.enabled,
    children,
  };
}

function checkEnabled(current: ObjectNode, update: ObjectNode): void {
  if (update.enabled === undefined || update.enabled === (current.enabled ?? true)) return;
  const reason = `the [enabled] parameter can't be updated for the object mapping [${current.path}]`;
  throw new PleiadError(400, 'mapper_exception', reason);
}

function checkNested({ path, nested: from }: ObjectNode, { nested: to }: ObjectNode): void {
  if (!from !== !to) {
    const change = from ? 'nested to non-nested' : 'non-nested to nested';
    throw illegalArgument(`object mapping [${path}] can't be changed from ${change}`);
  }
  const check = (name: string, current = false, given = current): void => {
    if (given === current) return;
    throw new PleiadError(
      400,
      'mapper_exception',
      `the [${name}] parameter can't be updated on a nested object mapping`,
    );
  };
  check('include_in_parent', from?.includeInParent, to?.includeInParent);
  check('include_in_root', from?.includeInRoot, to?.includeInRoot);
}

/** The update's parameters replace the current ones, and its multi-fields join them. */
function mergeFields(current: FieldNode, update: FieldNode): FieldNode {
  const [from, to] = [current.field.type, update.field.type];
  if (from !== to) throw illegalArgument(`mapper [${current.path}] cannot be changed from type [${from}] to [${to}]`);
  checkFixedParameters(current, update);

  const multiFields = new Map(current.multiFields.map((node) => [node.path, node]));
  for (const node of update.multiFields) {
    const existing = multiFields.get(node.path);
    multiFields.set(node.path, existing === undefined ? node : mergeFields(existing, node));
  }
  const readsSpelling = current.readsSpelling || update.readsSpelling;
  return { ...update, multiFields: [...multiFields.values()], readsSpelling };
}

function checkFixedParameters(current: FieldNode, update: FieldNode): void {
  let conflicts = '';
  for (const [key, { value, change }] of current.parameters) {
    const [from, to] = [value, update.parameters.get(key)?.value].map((given) =>
      isObject(given) ? stringify(given) : String(given),
    );
    if (change === 'fixed' && from !== to)
      conflicts += `\n\tCannot update parameter [${key}] from [${from}] to [${to}]`;
  }
  if (conflicts !== '')
    throw illegalArgument(`Mapper for [${current.path}] conflicts with existing mapper:${conflicts}`);
}
