import { validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';

/** The templates that no pattern matches. Each pattern but `*` must match one. */
export function without<Template>(templates: Map<string, Template>, patterns: string[]): Map<string, Template> {
  if (patterns.length === 0) throw validationFailed('name is missing');
  const left = new Map(templates);
  for (const pattern of patterns) {
    const doomed = [...templates.keys()].filter(wildcardMatcher(pattern));
    if (doomed.length === 0 && pattern !== '*') {
      throw new PleiadError(404, 'index_template_missing_exception', `index_template [${pattern}] missing`);
    }
    for (const name of doomed) left.delete(name);
  }
  return left;
}
