import type { NodeScriptRequest } from '#proto/internal/data.js';
import { ExecuteScriptRequest, type ExecuteScriptResponse } from '#proto/v1/scripts.js';
import { tryScript } from '#shared/engine/script/try-script.js';
import { validationFailed } from '#shared/errors/common.js';
import { parseExact, parseJson } from '#shared/json/parse.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseScript } from '#shared/script/spec.js';
import { fromJson } from '#shared/script/values/convert.js';
import { toText } from '#shared/script/values/text.js';
import { compileSchema, type JobContext } from '../job-context.js';

export function executeScript(input: NodeScriptRequest, { workspace, checkpoint }: JobContext): ExecuteScriptResponse {
  const { context, index, document, query, script: json } = input.request ?? ExecuteScriptRequest.create();
  const script = parseScript(parseExact(json));
  if (context === 'painless_test') {
    const program = programOf(script.source);
    const frame = program.frame((name) => (name === 'params' ? fromJson(script.params) : undefined));
    return { result: JSON.stringify(program.run(frame, toText, checkpoint)) };
  }
  if (index === undefined) throw validationFailed('index is a required parameter for current context');
  if (document === undefined) throw validationFailed('document is a required parameter for current context');
  const mapping = compileSchema(input);
  const trial = {
    script,
    context,
    document: Buffer.from(document),
    query: query === undefined ? undefined : parseJson(query),
  };
  return {
    result: tryScript(trial, { index, mapping, settings: mapping.settings, workspace, nowMs: Date.now(), checkpoint }),
  };
}
