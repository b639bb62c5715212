import { AT_DOCUMENT, AT_SEARCH, NO_DOCUMENT, type Obstacle } from './protocol.js';

/** Time is counted in looks, so that a pause of the whole process is held against no document. */
const LOOKS_PER_LIMIT = 10;
/** All of a document's processors together may take this many times what one search may. */
const DOCUMENT_LIMITS = 30;

/** Looks in on a worker while it has a job, and notices when it gets no further. */
export class Watchdog {
  /** The worker writes them. */
  readonly cells = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly searchMsMax: number) {}

  get document(): number {
    return Atomics.load(this.cells, AT_DOCUMENT);
  }

  start(onStuck: (obstacle: Obstacle) => void): void {
    Atomics.store(this.cells, AT_DOCUMENT, NO_DOCUMENT);
    let last = { document: NO_DOCUMENT, search: 0 };
    let looksAtDocument = 0;
    let looksAtSearch = 0;
    this.timer = setInterval(() => {
      const [document, search] = [this.document, Atomics.load(this.cells, AT_SEARCH)];
      looksAtDocument = document === last.document && document !== NO_DOCUMENT ? looksAtDocument + 1 : 0;
      looksAtSearch = looksAtDocument > 0 && search === last.search && search !== 0 ? looksAtSearch + 1 : 0;
      last = { document, search };
      if (looksAtSearch >= LOOKS_PER_LIMIT) {
        onStuck({ document, search, reason: `pattern matching was interrupted after [${this.searchMsMax}] ms` });
      } else if (looksAtDocument >= LOOKS_PER_LIMIT * DOCUMENT_LIMITS) {
        const reason = `the pipeline was interrupted after [${this.searchMsMax * DOCUMENT_LIMITS}] ms on this document`;
        onStuck({ document, search: 0, reason });
      }
    }, this.searchMsMax / LOOKS_PER_LIMIT);
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
