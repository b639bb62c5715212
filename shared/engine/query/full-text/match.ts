import { booleanQuery } from '../compound/bool.js';
import { minimumShouldMatch } from '../compound/minimum-should-match.js';
import { fieldQuery } from '../parser.js';
import { termQuery } from '../term-level/term.js';
import { analyzedQuery } from './analyzed-text.js';

export const match = fieldQuery('query', (name, options, scope) => {
  const needsAll = options.choice('operator', ['or', 'and']) === 'and';
  const rule = options.string('minimum_should_match');
  return analyzedQuery(name, options, scope, (field, tokens) => {
    const clauses = tokens.map(({ term }) => termQuery(field, Buffer.from(term), scope));
    if (clauses.length === 1) return clauses[0];
    return booleanQuery(
      needsAll ? { must: clauses } : { should: clauses, shouldMin: minimumShouldMatch(rule, clauses.length) },
    );
  });
});
