// The part of the master's service that makes indices: on request, for a write, for a data stream or by rollover.
import type { MasterServiceDefinition, RolloverCommand, RolloverOutcome } from '#proto/internal/master.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import type { Service } from '#shared/rpc/service.js';
import { commit, leadingState } from './commit.js';
import type { MasterContext } from './context.js';
import { autoCreate } from './metadata/auto-create.js';
import { createIndex } from './metadata/create-index.js';
import { createDataStream } from './metadata/data-streams.js';
import { type Rollover, rollOver } from './metadata/rollover.js';

type Creation = Pick<
  Service<typeof MasterServiceDefinition>,
  'createIndex' | 'autoCreate' | 'createDataStream' | 'rollover'
>;

export function serveIndexCreation(context: MasterContext): Creation {
  const { clock, random } = context.runtime;
  return {
    async createIndex(request) {
      const nowMs = clock.now();
      const committed = await commit(context, `create-index [${request.index}]`, request.timeouts, (state) =>
        createIndex(state, request, random.uuid(), nowMs),
      );
      return { ...committed, index: resolveDateMath(request.index, nowMs) };
    },
    autoCreate: ({ name }) =>
      commit(context, `auto create [${name}]`, undefined, (state) =>
        autoCreate(state, name, random.uuid(), clock.now()),
      ),
    createDataStream: ({ name, timeouts }) =>
      commit(context, `create-data-stream [${name}]`, timeouts, (state) =>
        createDataStream(state, name, random.uuid(), clock.now()),
      ),
    rollover: (command) => serveRollover(context, command),
  };
}

async function serveRollover(context: MasterContext, command: RolloverCommand): Promise<RolloverOutcome> {
  const { clock } = context.runtime;
  const { request } = command;
  if (!command.isDue || request?.dryRun) {
    return { newIndex: rollOver(leadingState(context), command, clock.now()).newIndex, committed: undefined };
  }
  let rollover!: Rollover;
  const committed = await commit(context, `rollover [${request?.target}]`, request?.timeouts, (state) => {
    rollover = rollOver(state, command, clock.now());
    return rollover.state;
  });
  return { newIndex: rollover.newIndex, committed: rollover.rolledOver ? committed : undefined };
}
