import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkServerIdentity, type PeerCertificate, type SecureContextOptions } from 'node:tls';
import type { ConnectionOptions, NatsConnection, TlsOptions } from 'nats';
import type { Broadcast, Topic } from '#shared/cluster/broadcast.js';
import { asPleiadError } from '#shared/errors/error.js';
import { parseAddress } from '#shared/rpc/address.js';
import type { Logger } from '#shared/runtime/runtime.js';

const RETRY_MS = 250;

const connectionOptions: ConnectionOptions = {
  // The library's own reconnection would queue what is published meanwhile, and cannot be stopped while it first connects.
  reconnect: false,
  timeout: 5000,
  pingInterval: 5000,
  maxPingOut: 2,
};

export interface NatsAccess {
  readonly credentials?: { readonly user: string; readonly pass: string } | { readonly token: string };
  /** With it, a server that offers no TLS is refused. */
  readonly tls?: SecureContextOptions;
}

type Listener = (message: Uint8Array) => void;

/** The broadcast over NATS. It connects in the background, and again whenever the connection is lost. */
export class NatsBroadcast implements Broadcast {
  private readonly subjectPrefix: string;
  private readonly subscriptions: { topic: Topic; listener: Listener }[] = [];
  private readonly stopping = new AbortController();
  private connection: NatsConnection | undefined;

  constructor(
    private readonly servers: readonly string[],
    clusterName: string,
    private readonly log: Logger,
    private readonly access: NatsAccess = {},
  ) {
    // A name may hold dots, spaces and wildcards, which mean something in a subject.
    this.subjectPrefix = `pleiad.${createHash('sha256').update(clusterName).digest('base64url')}.`;
  }

  start(): void {
    void this.stayConnected();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.connection?.close();
  }

  publish(topic: Topic, message: Uint8Array): void {
    try {
      this.connection?.publish(this.subjectPrefix + topic, message);
    } catch (error) {
      this.log.debug({ err: error, topic, bytes: message.length }, 'dropped a broadcast');
    }
  }

  subscribe(topic: Topic, listener: Listener): void {
    this.subscriptions.push({ topic, listener });
    if (this.connection?.isClosed() === false) this.listen(this.connection, topic, listener);
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.stopping;
    let outageReported = false;
    while (!signal.aborted) {
      try {
        const connection = await this.connect();
        outageReported = false;
        await (signal.aborted ? connection.close() : this.use(connection));
      } catch (error) {
        const context = { servers: this.servers, reason: asPleiadError(error).message };
        if (!outageReported) this.log.warn(context, 'cannot reach NATS, and will keep trying');
        outageReported = true;
      }
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }

  private async connect(): Promise<NatsConnection> {
    const { connect } = await import('nats');
    const { credentials, tls } = this.access;
    // The library hands its TLS options on to Node, though its type names only a few.
    const tlsOptions = tls && ({ ...tls, checkServerIdentity: this.checkName } as TlsOptions);
    return connect({ ...connectionOptions, ...credentials, tls: tlsOptions, servers: [...this.servers] });
  }

  /** Any of the servers' names will do. Left to itself, the library takes every IP address for `localhost`. */
  private readonly checkName = (_name: string, certificate: PeerCertificate): Error | undefined => {
    const faults = this.servers.map((server) => checkServerIdentity(parseAddress(server, 0)?.host ?? '', certificate));
    return faults.includes(undefined) ? undefined : faults[0];
  };

  /** Resolves when the connection is lost. */
  private async use(connection: NatsConnection): Promise<void> {
    this.subscriptions.forEach(({ topic, listener }) => this.listen(connection, topic, listener));
    this.connection = connection;
    this.log.info({ server: connection.getServer() }, 'connected to NATS');
    await connection.closed();
    this.connection = undefined;
  }

  private listen(connection: NatsConnection, topic: Topic, listener: Listener): void {
    connection.subscribe(this.subjectPrefix + topic, {
      callback: (refusal, message) => {
        try {
          if (refusal) throw refusal;
          listener(message.data);
        } catch (error) {
          this.log.warn({ err: error, topic }, 'could not take a broadcast');
        }
      },
    });
  }
}
