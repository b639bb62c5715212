import { illegalArgument } from '#shared/errors/common.js';
import { type Capture, Grok } from '../../patterns/grok.js';
import { FieldPath } from '../../pipeline/field-path.js';
import type { Options } from '../../pipeline/options.js';
import { type ProcessorFactory, readingText } from '../../pipeline/processor.js';
import { textOf } from '../../pipeline/values.js';
import { convertText, type ValueType } from '../fields/convert.js';

const TYPES = new Map<string, ValueType>([
  ['int', 'integer'],
  ...(['long', 'float', 'double', 'boolean', 'string'] as const).map((type) => [type, type] as const),
]);

/** A field, and the groups that may fill it. The first of those that took part in the match does. */
interface Target {
  readonly path: FieldPath;
  readonly groups: { readonly name: string; readonly type: ValueType | undefined }[];
}

export const grok: ProcessorFactory = (options) => {
  const matcher = readGrok(options);
  const targets = options.blaming('patterns', () => targetsOf(matcher.captures));
  const tracesMatch = options.boolean('trace_match');
  options.choice('ecs_compatibility', ['disabled'], 'disabled');

  return readingText(options, (text, document) => {
    const match = matcher.match(text);
    if (match === undefined) throw illegalArgument(`Provided Grok expressions do not match field value: [${text}]`);
    for (const { path, groups } of targets) {
      for (const { name, type } of groups) {
        const captured = match.texts[name];
        if (captured === undefined) continue;
        path.set(document, type === undefined ? captured : convertText(captured, type));
        break;
      }
    }
    if (tracesMatch) document.ingest._grok_match_index = String(match.alternative);
  });
};

function readGrok(options: Options): Grok {
  const patterns = options.strings('patterns') ?? options.missing('patterns');
  if (patterns.length === 0) throw options.error('patterns', 'List of patterns must not be empty');
  const definitions = Object.entries(options.object('pattern_definitions') ?? {});
  try {
    return new Grok(patterns, new Map(definitions.map(([name, pattern]) => [name, textOf(pattern)])));
  } catch (error) {
    throw options.error(
      'patterns',
      `Invalid regex pattern found in: [${patterns.join(', ')}]. ${(error as Error).message}`,
    );
  }
}

function targetsOf(captures: readonly Capture[]): Target[] {
  const targets = new Map<string, Target>();
  for (const { field, type, group } of captures) {
    if (type !== undefined && !TYPES.has(type)) {
      throw illegalArgument(`the type of [${field}] must be one of [${[...TYPES.keys()].join(', ')}], not [${type}]`);
    }
    const target = targets.get(field) ?? { path: new FieldPath(field), groups: [] };
    target.groups.push({ name: group, type: type === undefined ? undefined : TYPES.get(type) });
    targets.set(field, target);
  }
  return [...targets.values()];
}
