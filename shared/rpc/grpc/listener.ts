import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer, Server as TlsServer, type TlsOptions } from 'node:tls';
import type { Endpoint } from '../address.js';

/** When the kernel starts to probe an idle connection, whose peer may have lost power. */
const KEEP_ALIVE_MS = 30_000;
const HANDSHAKE_MS_MAX = 10_000;
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };

/** The transport's port. It holds the sockets itself, so that it can end them whatever their peers do. */
export class Listener {
  private readonly sockets = new Set<Socket>();

  /** Fails with the system's error, such as EADDRINUSE. */
  static async bind({ host, port }: Endpoint, tls?: TlsOptions): Promise<Listener> {
    const listener = new Listener(tls === undefined ? createServer(SOCKET_OPTIONS) : secureServer(tls));
    await once(listener.server.listen(port, host), 'listening');
    return listener;
  }

  private constructor(private readonly server: Server) {}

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
    });
    this.server.on(this.server instanceof TlsServer ? 'secureConnection' : 'connection', onSocket);
  }

  close(): void {
    this.server.close();
    this.sockets.forEach((socket) => socket.destroy());
  }
}

function secureServer(tls: TlsOptions): TlsServer {
  const options = { ...SOCKET_OPTIONS, ...tls, ALPNProtocols: ['h2'], handshakeTimeout: HANDSHAKE_MS_MAX };
  return createTlsServer(options).on('tlsClientError', (_error, socket) => socket.destroy());
}
