import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { decodeObject, required } from '../../http/body.js';
import type { Route } from '../../route.js';

export const executeScript: Route = {
  endpoints: ['GET /_scripts/painless/_execute', 'POST /_scripts/painless/_execute'],
  prepare(restRequest) {
    const body = new ObjectReader('painless_execute_request', decodeObject(required(restRequest.bytes()), parseExact));
    const setup = new ObjectReader('context_setup', body.object('context_setup') ?? {});
    const request = {
      script: stringify(body.value('script') ?? body.missing('script')),
      context: body.choice('context', ['painless_test', 'filter', 'score']) ?? 'painless_test',
      index: setup.string('index'),
      document: encode(setup.object('document')),
      query: encode(setup.object('query')),
    };
    setup.finish();
    body.finish();
    return async (backend, call) => ({
      encoded: `{"result":${(await backend.scripts.executeScript(request, call)).result}}`,
    });
  },
};

function encode(json: Json | undefined): string | undefined {
  return json === undefined ? undefined : stringify(json);
}
