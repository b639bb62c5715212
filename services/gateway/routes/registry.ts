import type { Route } from '../route.js';
import { adminRoutes } from './admin.js';
import { bulk } from './documents/bulk.js';
import { createDocument } from './documents/create.js';
import { deleteDocument } from './documents/delete.js';
import { getDocument } from './documents/get.js';
import { getSource } from './documents/get-source.js';
import { indexDocument } from './documents/index-document.js';
import { multiGet } from './documents/mget.js';
import { multiTermVectors, termVectors } from './documents/term-vectors.js';
import { updateDocument } from './documents/update.js';
import { pipelineRoutes } from './ingest/pipelines.js';
import { simulatePipeline } from './ingest/simulate.js';
import { explainLifecycle } from './lifecycle/explain.js';
import { lifecycleOperationRoutes } from './lifecycle/operation.js';
import { policyRoutes } from './lifecycle/policies.js';
import { rankEval } from './rank-eval/rank-eval.js';
import { deleteByQuery, updateByQuery } from './reindex/by-query.js';
import { reindex } from './reindex/reindex.js';
import { executeScript } from './scripts/execute-script.js';
import { multiSearchTemplate, renderSearchTemplate, searchTemplate } from './scripts/search-templates.js';
import { deleteScript, getScript, putScript, scriptLanguages } from './scripts/stored-scripts.js';
import { count } from './search/count.js';
import { fieldCaps } from './search/field-caps.js';
import { explain } from './search/explain.js';
import { multiSearch } from './search/multi-search.js';
import { pointInTimeRoutes } from './search/point-in-time.js';
import { clearScroll, scroll } from './search/scroll.js';
import { search } from './search/search.js';
import { validateQuery } from './search/validate-query.js';
import { taskRoutes } from './tasks/tasks.js';
import { typedRoutes } from './typed-paths.js';

export const routes: readonly Route[] = [
  bulk,
  indexDocument,
  createDocument,
  updateDocument,
  deleteDocument,
  getDocument,
  getSource,
  multiGet,
  termVectors,
  multiTermVectors,
  reindex,
  updateByQuery,
  deleteByQuery,
  ...taskRoutes,
  search,
  multiSearch,
  explain,
  validateQuery,
  scroll,
  clearScroll,
  ...pointInTimeRoutes,
  count,
  rankEval,
  fieldCaps,
  searchTemplate,
  multiSearchTemplate,
  renderSearchTemplate,
  ...policyRoutes,
  ...lifecycleOperationRoutes,
  explainLifecycle,
  putScript,
  getScript,
  deleteScript,
  scriptLanguages,
  executeScript,
  ...pipelineRoutes,
  simulatePipeline,
  ...adminRoutes,
  ...typedRoutes,
];
