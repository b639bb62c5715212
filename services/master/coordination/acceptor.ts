// The safety core of the election. Whatever else goes wrong, these rules give each term one leader at most, and make
// the committed states one chain. Nothing is answered before it is on disk.
import { dirname, join } from 'node:path';
import { type AcceptResponse, type Ballot, MasterRecord, type Update } from '#proto/internal/coordination.js';
import type { ClusterState } from '#proto/internal/state.js';
import { stateAfter } from '#shared/cluster/membership/applied-state.js';
import type { Membership } from '#shared/cluster/membership/membership.js';
import { emptyState } from '#shared/cluster/state.js';
import { notMaster } from '#shared/errors/common.js';
import type { Disk } from '#shared/runtime/disk.js';
import { type FileFormat, readSealed, writeSealed } from '#shared/runtime/sealed-file.js';
import { Serial } from '#shared/runtime/serial.js';
import { votingOf } from './voting.js';

const FORMAT: FileFormat = { magic: 'PLMS', version: 1 };

export class Acceptor {
  currentTerm = 0;
  accepted: ClusterState;
  /** Called when the term has risen, which ends any leadership. */
  onNewTerm = (): void => {};

  private readonly path: string;
  private readonly serial = new Serial();
  private isClosed = false;

  constructor(
    private readonly membership: Membership,
    private readonly disk: Disk,
    dataPath: string,
  ) {
    this.path = join(dataPath, 'cluster-state');
    this.accepted = emptyState(membership.identity.clusterName);
  }

  get isBootstrapped(): boolean {
    return votingOf(this.accepted).accepted.length > 0;
  }

  async load(): Promise<void> {
    const bytes = await readSealed(this.disk, this.path, FORMAT);
    if (bytes === undefined) return;
    // The last run may have died before its file's name was durable.
    await this.disk.syncDirectory(dirname(this.path));
    const record = MasterRecord.decode(bytes);
    this.currentTerm = record.currentTerm;
    this.accepted = record.accepted ?? this.accepted;
  }

  bootstrap(configuration: string[]): Promise<void> {
    return this.serial.run(async () => {
      const voting = { committed: configuration, accepted: configuration, exclusions: [] };
      if (!this.isBootstrapped) await this.store(this.currentTerm, { ...this.accepted, voting });
    });
  }

  /** A node votes once in a term: as it enters it. Undefined if it already has. */
  vote(term: number): Promise<Ballot | undefined> {
    return this.serial.run(async () => {
      if (term <= this.currentTerm) return undefined;
      await this.store(term, this.accepted);
      return this.ballot(term);
    });
  }

  accept(update: Update | undefined): Promise<AcceptResponse> {
    return this.serial.run(async () => {
      const state = stateAfter(this.accepted, update);
      const refusal = { term: this.currentTerm, accepted: false, needsState: state === undefined, ballot: undefined };
      if (state === undefined || state.term < this.currentTerm) return refusal;
      if (state.term === this.accepted.term && state.version <= this.accepted.version) {
        return { ...refusal, accepted: state.version === this.accepted.version };
      }
      const ballot = state.term > this.currentTerm ? this.ballot(state.term) : undefined;
      await this.store(state.term, state);
      return { term: state.term, accepted: true, needsState: false, ballot };
    });
  }

  ballot(term: number): Ballot {
    const { localNode, state } = this.membership;
    const { term: acceptedTerm, version: acceptedVersion } = this.accepted;
    return { voterId: localNode.id, term, acceptedTerm, acceptedVersion, restarted: state.version === 0 };
  }

  /** A vote counts only if the voter has accepted nothing that this node lacks. */
  mayCount({ acceptedTerm, acceptedVersion }: Ballot): boolean {
    const { term, version } = this.accepted;
    return acceptedTerm < term || (acceptedTerm === term && acceptedVersion <= version);
  }

  /** Once it resolves, nothing more is stored. */
  close(): Promise<void> {
    return this.serial.run(() => void (this.isClosed = true));
  }

  private async store(currentTerm: number, accepted: ClusterState): Promise<void> {
    if (this.isClosed) throw notMaster(this.membership.localNode.name);
    await writeSealed(this.disk, this.path, FORMAT, MasterRecord.encode({ currentTerm, accepted }).finish());
    const isNewTerm = currentTerm > this.currentTerm;
    this.currentTerm = currentTerm;
    this.accepted = accepted;
    if (isNewTerm) this.onNewTerm();
  }
}
