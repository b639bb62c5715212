// The commands of `_cluster/reroute`, from JSON and back.
import { RerouteAction, RerouteCommand } from '#proto/v1/cluster.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { checkInt32 } from '../../dialect/int32.js';

const ACTIONS = new Map([
  ['move', RerouteAction.MOVE],
  ['cancel', RerouteAction.CANCEL],
  ['allocate_replica', RerouteAction.ALLOCATE_REPLICA],
  ['allocate_stale_primary', RerouteAction.ALLOCATE_STALE_PRIMARY],
  ['allocate_empty_primary', RerouteAction.ALLOCATE_EMPTY_PRIMARY],
]);

export function parseCommand(json: Json): RerouteCommand {
  const wrapper = new ObjectReader('commands', json);
  const names = wrapper.remainingKeys();
  const action = names.length === 1 ? ACTIONS.get(names[0]) : undefined;
  if (action === undefined) {
    throw wrapper.error(`must each be one of [${[...ACTIONS.keys()].join(', ')}], not [${names.join(', ')}]`);
  }
  const body = new ObjectReader(names[0], wrapper.value(names[0]));
  const required = (key: string): string => body.string(key) ?? body.missing(key);
  const isMove = action === RerouteAction.MOVE;
  const command = RerouteCommand.create({
    action,
    index: required('index'),
    shard: checkInt32('shard', body.integer('shard')) ?? body.missing('shard'),
    node: required(isMove ? 'from_node' : 'node'),
    toNode: isMove ? required('to_node') : undefined,
    allowPrimary: action === RerouteAction.CANCEL ? body.boolean('allow_primary') : undefined,
    acceptDataLoss: mayLoseData(action) ? body.boolean('accept_data_loss') : undefined,
  });
  body.finish();
  return command;
}

export function renderCommand({ action, index, shard, node, ...options }: RerouteCommand): object {
  const nodes = action === RerouteAction.MOVE ? { from_node: node, to_node: options.toNode } : { node };
  return {
    command: RerouteAction[action].toLowerCase(),
    parameters: {
      index,
      shard,
      ...nodes,
      allow_primary: action === RerouteAction.CANCEL ? options.allowPrimary : undefined,
      accept_data_loss: mayLoseData(action) ? options.acceptDataLoss : undefined,
    },
  };
}

function mayLoseData(action: RerouteAction): boolean {
  return action === RerouteAction.ALLOCATE_STALE_PRIMARY || action === RerouteAction.ALLOCATE_EMPTY_PRIMARY;
}
