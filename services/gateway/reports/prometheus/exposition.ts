// Prometheus's text format. The figures come counted from every node, so there is no registry here to keep them in.
export const CONTENT_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

export type Labels = Readonly<Record<string, string | number | boolean>>;

export interface Sample {
  readonly labels?: Labels;
  /** Undefined if it is not measured. The sample is then left out. */
  readonly value: number | undefined;
  /** Of a histogram's part, such as `_bucket`. */
  readonly suffix?: string;
}

/** A metric, and how it is read from a subject such as a node or a shard copy. */
export interface Metric<Subject> {
  readonly name: string;
  readonly type: 'counter' | 'gauge' | 'histogram';
  readonly help: string;
  read(subject: Subject): number | undefined | readonly Sample[];
}

type Declare = <Subject>(name: string, help: string, read: Metric<Subject>['read']) => Metric<Subject>;

function metricOfType(type: Metric<unknown>['type']): Declare {
  return (name, help, read) => ({ name: `pleiad_${name}`, type, help, read });
}

export const counter = metricOfType('counter');
export const gauge = metricOfType('gauge');
export const histogram = metricOfType('histogram');

export function seconds(durationMs: number | undefined): number | undefined {
  return durationMs === undefined ? undefined : durationMs / 1000;
}

export function expose<Subject>(
  metrics: readonly Metric<Subject>[],
  subjects: readonly (readonly [Labels, Subject])[],
): string {
  const families = metrics.map((metric) => {
    const lines = subjects.flatMap(([labels, subject]) => linesOf(metric, labels, subject));
    const { name, help, type } = metric;
    return lines.length === 0 ? '' : `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
  });
  return families.join('');
}

function linesOf<Subject>(metric: Metric<Subject>, common: Labels, subject: Subject): string[] {
  const reading = metric.read(subject);
  const samples: readonly Sample[] = typeof reading === 'object' ? reading : [{ value: reading }];
  return samples.flatMap(({ labels, value, suffix = '' }) =>
    value === undefined ? [] : `${metric.name}${suffix}{${formatLabels({ ...common, ...labels })}} ${value}\n`,
  );
}

function formatLabels(labels: Labels): string {
  const escape = (text: string): string => text.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n');
  const pairs = Object.entries(labels).map(([name, value]) => `${name}="${escape(String(value))}"`);
  return pairs.join(',');
}
