import type { Params } from '../route.js';
import { humanize } from './quantities.js';

/** Reads `?human`, and returns what makes a report of figures into the reply's JSON. */
export function readReportFormat(params: Params): (report: object) => unknown {
  return params.boolean('human') ? humanize : (report) => report;
}
