import { lookup } from 'node:dns/promises';
import { asPleiadError } from '#shared/errors/error.js';
import { formatAddress, type Endpoint } from '#shared/rpc/address.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { waitAtMost } from '../wait-at-most.js';

/** How long a round waits for a name. One that is slower counts in a later round. */
const RESOLVE_WAIT_MS = 1000;

type Resolve = (host: string) => Promise<{ address: string }[]>;

const systemResolve: Resolve = (host) => lookup(host, { all: true });

class SeedHost {
  addresses: string[] = [];
  private refreshing: Promise<void> | undefined;
  private failureReported = false;

  constructor(
    private readonly seed: Endpoint,
    private readonly resolve: Resolve,
    private readonly log: Logger,
  ) {}

  /** One look-up at a time, as each holds one of the threads that disk writes need too. */
  refresh(): Promise<void> {
    return (this.refreshing ??= this.lookUp().finally(() => (this.refreshing = undefined)));
  }

  private async lookUp(): Promise<void> {
    const { host, port } = this.seed;
    try {
      this.addresses = (await this.resolve(host)).map(({ address }) => formatAddress({ host: address, port }));
      this.failureReported = false;
    } catch (error) {
      const reason = asPleiadError(error).message;
      if (!this.failureReported) this.log.warn({ host, reason }, 'cannot resolve a seed host, and will keep trying');
      this.failureReported = true;
    }
  }
}

/**
 * Gives the transport addresses behind `discovery.seed_hosts`. Names are looked up each time, since the nodes behind
 * one may change. It never fails: a name that does not resolve stands for the addresses that it last had.
 */
export function seedResolver(
  seeds: readonly Endpoint[],
  log: Logger,
  resolve = systemResolve,
): () => Promise<string[]> {
  const hosts = seeds.map((seed) => new SeedHost(seed, resolve, log));
  return async () => {
    await waitAtMost(RESOLVE_WAIT_MS, Promise.all(hosts.map((host) => host.refresh())));
    return [...new Set(hosts.flatMap((host) => host.addresses))];
  };
}
