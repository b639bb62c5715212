import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import type { HttpStats } from '#proto/v1/nodes.js';

/** Node announces here each connection that any server of the process accepts. */
const CHANNEL = 'net.server.socket';

/** Counts the connections to one port. */
export class HttpConnections {
  private open = 0;
  private total = 0;

  constructor(private readonly port: number) {
    subscribe(CHANNEL, this.count);
  }

  stats(): Omit<HttpStats, 'endpoints'> {
    return { openConnections: this.open, totalConnections: this.total };
  }

  stop(): void {
    unsubscribe(CHANNEL, this.count);
  }

  private readonly count = (message: unknown): void => {
    const { socket } = message as { socket: Socket };
    if (socket.localPort !== this.port) return;
    this.open++;
    this.total++;
    socket.once('close', () => this.open--);
  };
}
