import { DataServiceDefinition } from '#proto/internal/data.js';
import type { ScriptServiceDefinition, StoredScript } from '#proto/v1/scripts.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Service } from '#shared/rpc/service.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseTemplate } from '#shared/script/mustache.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { singleIndexOf } from '../names/single-index.js';
import { awaitFirstState } from '../readiness.js';

export function createScriptService(context: CoordinatorContext): Service<typeof ScriptServiceDefinition> {
  const { transport, view } = context;
  // A script may run for long, and only data nodes have threads to spare for that.
  const data = serviceOfRole(DataServiceDefinition, 'data', transport, view);
  return {
    async putScript(request) {
      if (request.script !== undefined) checkSyntax(request.script);
      return commit(context, request.timeouts, (master) => master.putScript(request));
    },
    getScript: async ({ id, freshness }) => ({ script: (await freshState(context, freshness)).scripts.get(id) }),
    deleteScript: (request) => commit(context, request.timeouts, (master) => master.deleteScript(request)),

    async executeScript(request, call) {
      await awaitFirstState(view);
      const index = request.index === undefined ? undefined : singleIndexOf(context, request.index).index;
      return data.executeScript({ request, mapping: index?.mapping ?? '', settings: index?.settings ?? '' }, call);
    },
  };
}

function checkSyntax({ lang, source }: StoredScript): void {
  if (lang === 'painless') programOf(source);
  else if (lang === 'mustache') parseTemplate(source);
  else throw illegalArgument(`unable to put stored script with unsupported lang [${lang}]`);
}
