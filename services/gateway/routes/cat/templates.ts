import { readFreshness } from '../../dialect/leader-params.js';
import { text } from './column.js';
import { tableRoute } from './table.js';

interface Row {
  readonly name: string;
  readonly indexPatterns: string[];
  readonly order?: number;
  readonly version?: number;
  /** Unset in a legacy template. */
  readonly composedOf?: string[];
}

const listed = (names: string[]): string => `[${names.join(', ')}]`;

export const catTemplates = tableRoute<Row>({
  endpoints: ['GET /_cat/templates', 'GET /_cat/templates/:name'],
  columns: [
    text('name n', 'name of the template', (row) => row.name),
    text('index_patterns t', 'the names that it applies to', (row) => listed(row.indexPatterns)),
    text('order o p', 'order or priority', (row) => row.order),
    text('version v', 'version', (row) => row.version),
    text('composed_of c', 'its component templates', (row) => (row.composedOf ? listed(row.composedOf) : '')),
  ],
  prepare(params) {
    const request = { names: params.list('name') ?? [], freshness: readFreshness(params) };
    return async (backend, call) => {
      const { legacyTemplates, indexTemplates } = await backend.templates.getTemplates(request, call);
      return [
        ...[...legacyTemplates].map(([name, template]) => ({ name, ...template })),
        ...[...indexTemplates].map(([name, template]) => ({ name, ...template, order: template.priority ?? 0 })),
      ];
    };
  },
});
