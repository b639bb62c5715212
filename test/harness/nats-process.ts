import { freePort } from './free-port.js';
import { ServerProcess } from './server-process.js';

/** A real nats-server on loopback. */
export class NatsProcess extends ServerProcess {
  /** As `nats.servers` takes it. */
  readonly address: string;

  constructor(port: number, flags: readonly string[] = []) {
    super({
      program: 'nats-server',
      args: ['--addr', '127.0.0.1', '--port', String(port), ...flags],
      // Debian installs it where an ordinary user's PATH does not look.
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
      readyText: 'Server is ready',
    });
    this.address = `127.0.0.1:${port}`;
  }
}

export async function startNatsProcess(flags?: readonly string[]): Promise<NatsProcess> {
  const nats = new NatsProcess(await freePort(), flags);
  await nats.start();
  return nats;
}
