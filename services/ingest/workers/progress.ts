// The worker's side of the watchdog. A search that backtracks cannot be stopped from within its thread, so the worker
// shows the main thread where it is, and is told where its predecessor had to be stopped.
import { illegalArgument } from '#shared/errors/common.js';
import { AT_DOCUMENT, AT_SEARCH, NO_DOCUMENT, type Obstacle } from './protocol.js';

class Progress {
  private cells: Int32Array = new Int32Array(2);
  private ofJob: readonly Obstacle[] = [];
  private ofDocument: readonly Obstacle[] = [];
  private searches = 0;

  startJob(cells: Int32Array, obstacles: readonly Obstacle[]): void {
    this.cells = cells;
    this.ofJob = obstacles;
  }

  /** Throws if the document has been given up. */
  startDocument(place: number): void {
    this.cells[AT_DOCUMENT] = place;
    this.searches = 0;
    this.ofDocument = this.ofJob.length === 0 ? this.ofJob : this.ofJob.filter(({ document }) => document === place);
    this.stopAtObstacle();
  }

  endDocuments(): void {
    this.cells[AT_DOCUMENT] = NO_DOCUMENT;
  }

  /** Runs a user's pattern over a text. Throws if that has been found to take too long. */
  watch<Result>(search: (text: string) => Result, text: string): Result {
    this.searches++;
    this.stopAtObstacle();
    this.cells[AT_SEARCH] = this.searches;
    try {
      return search(text);
    } finally {
      this.cells[AT_SEARCH] = 0;
    }
  }

  private stopAtObstacle(): void {
    for (const { search, reason } of this.ofDocument) if (search === this.searches) throw illegalArgument(reason);
  }
}

/** A thread works on one document at a time, so one serves all its processors. */
export const progress = new Progress();
