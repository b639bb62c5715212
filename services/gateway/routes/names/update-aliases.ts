import { type AliasAction, AliasActionKind } from '#proto/v1/aliases.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { readAlias } from '../../dialect/aliases.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { required } from '../../http/body.js';
import type { Params, Route } from '../../route.js';

const KINDS = new Map([
  ['add', AliasActionKind.ADD],
  ['remove', AliasActionKind.REMOVE],
  ['remove_index', AliasActionKind.REMOVE_INDEX],
]);

export const updateAliases: Route = {
  endpoints: ['POST /_aliases'],
  prepare(request) {
    required(request.bytes());
    const body = new ObjectReader('aliases', request.json(), illegalArgument);
    const actions = body.list('actions').map(readAction);
    body.finish();
    return taking(actions, request.params);
  },
};

export const putAlias: Route = {
  endpoints: [
    'PUT /:index/_alias/:name',
    'POST /:index/_alias/:name',
    'PUT /:index/_aliases/:name',
    'POST /:index/_aliases/:name',
  ],
  prepare(request) {
    const { params } = request;
    const body = new ObjectReader('alias', request.json() ?? {}, illegalArgument);
    const alias = readAlias(body);
    body.finish();
    const indices = params.list('index') ?? [];
    return taking([{ kind: AliasActionKind.ADD, indices, names: [params.path('name')], alias }], params);
  },
};

export const deleteAlias: Route = {
  endpoints: ['DELETE /:index/_alias/:name', 'DELETE /:index/_aliases/:name'],
  prepare({ params }) {
    const [indices, names] = [params.list('index') ?? [], params.list('name') ?? []];
    return taking([{ kind: AliasActionKind.REMOVE, indices, names, alias: undefined }], params);
  },
};

function taking(actions: AliasAction[], params: Params): ReturnType<Route['prepare']> {
  const request = { actions, timeouts: readChangeTimeouts(params) };
  return async (backend, call) => ({ json: await backend.aliases.updateAliases(request, call) });
}

function readAction(json: Json): AliasAction {
  const entries = isObject(json) ? Object.entries(json) : [];
  const kind = entries.length === 1 ? KINDS.get(entries[0][0]) : undefined;
  if (kind === undefined) throw illegalArgument(`an alias action has exactly one of [${[...KINDS.keys()].join(', ')}]`);
  const options = new ObjectReader(...entries[0], illegalArgument);
  const action = {
    kind,
    indices: oneOrMany(options, 'index', 'indices'),
    names: kind === AliasActionKind.REMOVE_INDEX ? [] : oneOrMany(options, 'alias', 'aliases'),
    alias: kind === AliasActionKind.ADD ? readAlias(options) : undefined,
    mustExist: kind === AliasActionKind.REMOVE ? options.boolean('must_exist') : undefined,
  };
  options.finish();
  return action;
}

function oneOrMany(options: ObjectReader, singular: string, plural: string): string[] {
  const [one, many] = [options.strings(singular), options.strings(plural)];
  if (one !== undefined && many !== undefined) throw options.error(`takes only one of [${singular}] and [${plural}]`);
  if (many?.length === 0) throw options.error(`[${plural}] can't be empty`);
  return one ?? many ?? [];
}
