import { illegalArgument } from '#shared/errors/common.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType } from '../field-type.js';
import type { MappingNode } from '../tree.js';

/** Requests never meet this field: `FieldNames` hands them its target. */
export function aliasField(parameters: FieldParameters): FieldType {
  const { name, type, reader } = parameters;
  if (parameters.string('path', '', 'updatable') === '') {
    throw mapperParsing(`The [path] property must be specified for field [${name}].`);
  }
  reader.finish();
  const index = (): never => {
    throw illegalArgument(`Cannot write to a field alias [${name}].`);
  };
  return { name, type, searchable: false, hasColumn: false, index };
}

/** Undefined if the node is no alias. */
export function aliasTargetOf(node: MappingNode): string | undefined {
  return node.kind === 'field' && node.field.type === 'alias' ? String(node.parameters.get('path')?.value) : undefined;
}

export function checkAlias(node: MappingNode, nodes: ReadonlyMap<string, MappingNode>): void {
  const path = aliasTargetOf(node);
  if (path === undefined) return;
  const refuse = (problem: string): never => {
    throw mapperParsing(`Invalid [path] value [${path}] for field alias [${node.path}]: ${problem}.`);
  };
  const target = nodes.get(path);
  if (path === node.path) refuse('an alias cannot refer to itself');
  if (target?.kind !== 'field') refuse('an alias must refer to an existing field in the mappings');
  else if (aliasTargetOf(target) !== undefined) refuse('an alias cannot refer to another alias');
}
