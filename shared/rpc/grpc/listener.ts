import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import type { Endpoint } from '../address.js';

/** When the kernel starts to probe an idle connection, whose peer may have lost power. */
const KEEP_ALIVE_MS = 30_000;

/** The transport's port. It holds the sockets itself, so that it can end them whatever their peers do. */
export class Listener {
  private readonly server = createServer({ noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
  private readonly sockets = new Set<Socket>();

  /** Fails with the system's error, such as EADDRINUSE. */
  static async bind({ host, port }: Endpoint): Promise<Listener> {
    const listener = new Listener();
    await once(listener.server.listen(port, host), 'listening');
    return listener;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  get openConnections(): number {
    return this.sockets.size;
  }

  accept(onSocket: (socket: Socket) => void, onError: (error: Error) => void): void {
    this.server.on('error', onError);
    this.server.on('connection', (socket) => {
      this.sockets.add(socket);
      socket.on('close', () => this.sockets.delete(socket));
      onSocket(socket);
    });
  }

  close(): void {
    this.server.close();
    this.sockets.forEach((socket) => socket.destroy());
  }
}
