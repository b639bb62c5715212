import { closestMatch } from 'leven';
import { illegalArgument } from '#shared/errors/common.js';
import type { RestRequest } from '../route.js';

const TYPO_EDITS_MAX = 2;

/** The parts of a report that the parameter `name` asks for: all that are `known`, if it names none or `_all`. */
export function readMetrics(request: RestRequest, name: string, known: readonly string[]): Set<string> {
  return chooseMetrics(request.params.list(name) ?? [], known, request.path);
}

export function chooseMetrics(asked: readonly string[], known: readonly string[], path: string): Set<string> {
  const unknown = asked.find((metric) => metric !== '_all' && !known.includes(metric));
  if (unknown === undefined) return new Set(asked.length === 0 || asked.includes('_all') ? known : asked);
  const meant = closestMatch(unknown, known, { maxDistance: TYPO_EDITS_MAX });
  const hint = meant === undefined ? `; Pleiad reports [${known.join(', ')}]` : ` -> did you mean [${meant}]?`;
  throw illegalArgument(`request [${path}] contains unrecognized metric: [${unknown}]${hint}`);
}

/** Runs the chosen ones of `sections`, each of which makes one member of a report. */
export function renderSections<Subject>(
  sections: Readonly<Record<string, (subject: Subject) => unknown>>,
  chosen: ReadonlySet<string>,
  subject: Subject,
): Record<string, unknown> {
  const wanted = Object.entries(sections).filter(([name]) => chosen.has(name));
  return Object.fromEntries(wanted.map(([name, render]) => [name, render(subject)]));
}
