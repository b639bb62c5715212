import { linkTo } from '../page/place.js';

export interface Filter {
  readonly field: string;
  readonly value: string;
}

/** In milliseconds since 1970. It holds its start and not its end. */
export type Period = readonly [start: number, end: number];

/** What the user is asking. */
export interface Question {
  readonly index: string;
  readonly text: string;
  readonly filters: readonly Filter[];
  /** Undefined leaves the choice to the console. */
  readonly timeField: string | undefined;
  readonly period: Period | undefined;
  readonly page: number;
}

const FILTER_PREFIX = 'is.';

export function readQuestion(params: URLSearchParams): Question {
  const filters = [...params].filter(([name]) => name.startsWith(FILTER_PREFIX));
  const period = /^(-?\d{1,15})_(-?\d{1,15})$/.exec(params.get('period') ?? '');
  return {
    index: params.get('index') ?? '',
    text: params.get('q') ?? '',
    filters: filters.map(([name, value]) => ({ field: name.slice(FILTER_PREFIX.length), value })),
    timeField: params.get('time') ?? undefined,
    period: period ? [Number(period[1]), Number(period[2])] : undefined,
    page: Number(params.get('page')) || 0,
  };
}

/** The link to a changed question, which starts at its first page unless the change says otherwise. */
export function linkToChanged(question: Question, change: Partial<Question>): string {
  const { index, text, filters, timeField, period, page } = { ...question, page: 0, ...change };
  const params = Object.entries({ index, q: text, time: timeField, period: period?.join('_'), page });
  const given = params.flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return linkTo('search', [...given, ...filters.map(({ field, value }) => [FILTER_PREFIX + field, value])]);
}

export function linkWithout(question: Question, filter: Filter): string {
  return linkToChanged(question, { filters: question.filters.filter((other) => other !== filter) });
}
