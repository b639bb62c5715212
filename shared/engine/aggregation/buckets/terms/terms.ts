import type { Aggregation, Definition } from '../../aggregation.js';
import { TermsCollector } from './terms-collector.js';
import { TermsReducer } from './terms-reducer.js';
import { readTermsRequest, type TermsPartial, type TermsSchema } from './terms-request.js';

export function parseTerms(definition: Definition): Aggregation<TermsPartial, TermsSchema> {
  const request = readTermsRequest(definition);
  return {
    children: request.children,
    collector: (context) => new TermsCollector(request, context),
    reducer: (schemas, context) => new TermsReducer(request, schemas, context),
  };
}
