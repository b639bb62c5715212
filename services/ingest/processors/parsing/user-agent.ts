import type { Json, JsonObject } from '#shared/json/json.js';
import { loadRules, parseUserAgent, type Product, type UserAgent } from '../../patterns/user-agents.js';
import { type ProcessorFactory, readingText } from '../../pipeline/processor.js';

const UNKNOWN = 'Other';

const PROPERTIES = new Map<string, (agent: UserAgent, header: string) => Json | undefined>([
  ['name', ({ browser }) => browser?.name ?? UNKNOWN],
  ['version', ({ browser }) => browser?.version],
  ['os', ({ os }) => os && describeSystem(os)],
  ['device', ({ device }) => ({ name: device?.name ?? UNKNOWN })],
  ['original', (_, header) => header],
]);

export const userAgent: ProcessorFactory = (options) => {
  const target = options.path('target_field', 'user_agent');
  const names = options.strings('properties')?.map((name) => name.toLowerCase()) ?? [...PROPERTIES.keys()];
  const unknown = names.find((name) => !PROPERTIES.has(name));
  if (unknown !== undefined) {
    throw options.error(
      'properties',
      `illegal property value [${unknown}]. valid values are [${[...PROPERTIES.keys()].join(', ')}]`,
    );
  }
  if (!options.boolean('ecs', true)) throw options.error('ecs', 'only the ECS layout is supported');
  const chosen = [...PROPERTIES].filter(([name]) => names.includes(name));
  // Here, so that reading them does not count against the first header's time.
  loadRules();

  return readingText(options, (header, document) => {
    const agent = parseUserAgent(header);
    const described: JsonObject = {};
    for (const [name, describe] of chosen) {
      const value = describe(agent, header);
      if (value !== undefined) described[name] = value;
    }
    target.set(document, described);
  });
};

function describeSystem({ name, version }: Product): JsonObject {
  return version === undefined ? { name } : { name, version, full: `${name} ${version}` };
}
