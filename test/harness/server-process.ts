import { spawn, type ChildProcess } from 'node:child_process';

const OUTPUT_CHARS_MAX = 1 << 20;
const START_TIMEOUT_MS = 60_000;

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  /** Added to this process's own. */
  readonly env?: Readonly<Record<string, string>>;
  /** What the server prints once it serves. */
  readonly readyText: string;
}

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** A server in a child process, which can be killed, frozen and started again. It does not outlive this process. */
export class ServerProcess {
  /** The latest of what it has printed, over all its runs. */
  output = '';
  private child: ChildProcess | undefined;
  private exited: Promise<number | null> = Promise.resolve(null);

  constructor(private readonly command: Command) {}

  /** Undefined unless it is running. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Resolves once it serves. Fails, with what it printed, if it exits first. */
  start(): Promise<void> {
    const { program, args, env, readyText } = this.command;
    const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
    running.add(child);
    this.exited = new Promise((resolve) => {
      child.on('close', (exitCode) => {
        running.delete(child);
        this.child = undefined;
        resolve(exitCode);
      });
    });

    return new Promise((resolve, reject) => {
      const fail = (why: string): void => reject(new Error(`${program} ${why}:\n${this.output}`));
      const timer = setTimeout(() => fail('did not start in time'), START_TIMEOUT_MS).unref();
      const record = (text: string): void => {
        const overlap = this.output.slice(1 - readyText.length);
        this.output = (this.output + text).slice(-OUTPUT_CHARS_MAX);
        if (!(overlap + text).includes(readyText)) return;
        clearTimeout(timer);
        resolve();
      };
      child.stdout.setEncoding('utf8').on('data', record);
      child.stderr.setEncoding('utf8').on('data', record);
      child.on('error', reject);
      child.on('close', (exitCode, signal) => fail(`ended with ${signal ?? exitCode}`));
    });
  }

  /** Asks it to stop, and resolves to its exit code. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child?.kill(signal);
    this.thaw();
    return this.exited;
  }

  /** As `kill -9`. */
  async kill(): Promise<void> {
    await this.stop('SIGKILL');
  }

  /** Its sockets stay open, and nothing answers. */
  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

  /** Stops it if it is running, then starts it as before. */
  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }
}
