import { join } from 'node:path';
import type { Sender } from '#proto/internal/coordination.js';
import type { Node } from '#proto/internal/state.js';
import { PleiadError } from '../../errors/error.js';
import type { Disk } from '../../runtime/disk.js';
import { type FileFormat, readSealed, writeSealed } from '../../runtime/sealed-file.js';

const FORMAT: FileFormat = { magic: 'PLCU', version: 1 };

/** Which cluster a node belongs to. The first state that it applies settles that for good. */
export class Identity {
  clusterUuid = '';
  private readonly path: string;

  constructor(
    readonly node: Node,
    readonly clusterName: string,
    private readonly disk: Disk,
    dataPath: string,
  ) {
    this.path = join(dataPath, 'cluster-uuid');
  }

  get sender(): Sender {
    return { node: this.node, clusterName: this.clusterName, clusterUuid: this.clusterUuid };
  }

  async load(): Promise<void> {
    this.clusterUuid = (await readSealed(this.disk, this.path, FORMAT))?.toString() ?? '';
  }

  async settle(clusterUuid: string): Promise<void> {
    await writeSealed(this.disk, this.path, FORMAT, Buffer.from(clusterUuid));
    this.clusterUuid = clusterUuid;
  }

  /** The node behind a message. Throws if it is of another cluster than `clusterUuid`. */
  verify(sender: Sender | undefined, clusterUuid = this.clusterUuid): Node {
    if (sender?.node === undefined) throw refusal('the message names no sender');
    const names = `nodes [${sender.node.name}] and [${this.node.name}]`;
    if (sender.clusterName !== this.clusterName) {
      throw refusal(
        `${names} have different values of [cluster.name]: [${sender.clusterName}] and [${this.clusterName}]`,
      );
    }
    if (sender.clusterUuid !== '' && clusterUuid !== '' && sender.clusterUuid !== clusterUuid) {
      throw refusal(
        `${names} hold data of different clusters: their uuids are [${sender.clusterUuid}] and [${clusterUuid}]`,
      );
    }
    return sender.node;
  }
}

export function refusal(reason: string): PleiadError {
  return new PleiadError(400, 'coordination_state_rejected_exception', reason);
}
