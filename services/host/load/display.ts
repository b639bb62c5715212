import { Presets, SingleBar } from 'cli-progress';

const FRAME_MS = 100;

export interface Progress {
  readonly readBytes: number;
  readonly rows: number;
}

/** Messages on standard error, above a progress bar if that is a terminal. */
export class Display {
  private bar: SingleBar | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** Without a size there is nothing to fill a bar, and only the rows are counted. */
  start(sizeBytes: number | undefined, progress: () => Progress): void {
    if (!process.stderr.isTTY) return;
    const format =
      sizeBytes === undefined
        ? '{rows} rows, {duration_formatted}'
        : '{bar} {percentage}%  {rows} rows, {eta_formatted} left';
    // `linewrap` leaves the terminal's modes alone, which a killed process could not restore.
    const options = { format, barsize: 30, clearOnComplete: true, linewrap: true, forceRedraw: true, etaBuffer: 50 };
    const bar = (this.bar = new SingleBar(options, Presets.shades_classic));
    bar.start(sizeBytes ?? 1, 0, { rows: 0 });
    this.timer = setInterval(() => {
      const { readBytes, rows } = progress();
      bar.update(readBytes, { rows: formatCount(rows) });
    }, FRAME_MS);
  }

  say(message: string): void {
    if (this.bar !== undefined) {
      process.stderr.cursorTo(0);
      process.stderr.clearLine(0);
    }
    console.error(printable(message));
  }

  stop(): void {
    clearInterval(this.timer);
    this.bar?.stop();
    this.bar = undefined;
  }
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** Messages quote the file, whose line breaks and escape codes must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
