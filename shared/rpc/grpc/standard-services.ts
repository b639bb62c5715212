// grpc.health.v1 and server reflection, which probes and tools such as grpcurl expect.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import type { Server } from '@grpc/grpc-js';
import type * as Reflection from '@grpc/reflection';
import type * as Health from 'grpc-health-check';

const load = createRequire(import.meta.url);
const HEALTH_SERVICE = 'grpc.health.v1.Health';

type Descriptors = ConstructorParameters<typeof Reflection.ReflectionService>[0];

export class StandardServices {
  private readonly health: Health.HealthImplementation;

  /** `names` are those of the public services that the node has. */
  constructor(
    server: Server,
    private readonly names: readonly string[],
  ) {
    const health = load('grpc-health-check') as typeof Health;
    const { ReflectionService } = load('@grpc/reflection') as typeof Reflection;
    this.health = new health.HealthImplementation();
    this.health.addToServer(server);
    new ReflectionService(descriptors(), { services: [...names, HEALTH_SERVICE] }).addToServer(server);
  }

  /** The empty name stands for the node as a whole. */
  setServing(isServing: boolean): void {
    for (const name of ['', ...this.names]) this.health.setStatus(name, isServing ? 'SERVING' : 'NOT_SERVING');
  }
}

/** The build has buf make a `FileDescriptorSet`. Those of @grpc/proto-loader misname maps, which grpcurl refuses. */
function descriptors(): Descriptors {
  const reader = new BinaryReader(readFileSync(load.resolve('#built/api.binpb')));
  const files: Buffer[] = [];
  while (reader.pos < reader.len) {
    reader.tag();
    files.push(Buffer.from(reader.bytes()));
  }
  // Any definition will do to carry them: the library reads nothing else of it.
  return { api: { format: 'Protocol Buffer 3 EnumDescriptorProto', type: {}, fileDescriptorProtos: files } };
}
