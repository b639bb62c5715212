import { WINDOW_DOCS } from '../kernels/window.js';
import type { Workspace } from '../kernels/workspace.js';
import type { DocBlock } from './aggregation.js';
import { workspaceArray } from './memory.js';
import type { ValueRows } from './values/value-reader.js';

/**
 * The arrays in which an aggregation works on one block. They hold while its children run, and no longer: siblings
 * take turns, so all aggregations at one depth share them. They last as long as the workspace's present scope.
 */
export class Scratch {
  // The rows of a window in which some document has no value or several.
  readonly spreadDocs: Uint16Array;
  readonly spreadBuckets: Int32Array;
  readonly spreadValues: Float64Array;
  readonly spreadResiduals: Int16Array;
  // The rows that go on to buckets, if not all do.
  readonly keptDocs: Uint16Array;
  readonly keptParents: Int32Array;
  /** For each row: first the id of its key, then its bucket. */
  readonly ids: Int32Array;

  private deeper: Scratch | undefined;
  private spare: Scratch | undefined;

  constructor(
    private readonly workspace: Workspace,
    /** 0, 1, 2 and so on, for a whole window. Never changed. */
    readonly inOrder: Uint16Array = listWindow(workspace),
  ) {
    this.spreadDocs = workspaceArray(workspace, Uint16Array, WINDOW_DOCS);
    this.spreadBuckets = workspaceArray(workspace, Int32Array, WINDOW_DOCS);
    this.spreadValues = workspaceArray(workspace, Float64Array, WINDOW_DOCS);
    this.spreadResiduals = workspaceArray(workspace, Int16Array, WINDOW_DOCS);
    this.keptDocs = workspaceArray(workspace, Uint16Array, WINDOW_DOCS);
    this.keptParents = workspaceArray(workspace, Int32Array, WINDOW_DOCS);
    this.ids = workspaceArray(workspace, Int32Array, WINDOW_DOCS);
  }

  /** For the children. Ask while collectors are being made, before any leaf's scope opens. */
  below(): Scratch {
    return (this.deeper ??= new Scratch(this.workspace, this.inOrder));
  }

  /** For a step whose rows must hold while these arrays are written. Ask as early as for `below`. */
  aside(): Scratch {
    return (this.spare ??= new Scratch(this.workspace, this.inOrder));
  }

  /** The first `count` of the spread rows, which are of a block's documents. */
  spreadRows({ window, bucketLimit, soleBucket }: DocBlock, count: number): ValueRows {
    const { spreadDocs: docs, spreadBuckets: buckets, spreadValues: values, spreadResiduals: residuals } = this;
    return {
      window,
      count,
      docs,
      buckets,
      bucketLimit,
      soleBucket,
      values,
      residuals,
      at: this.inOrder,
      isSpread: true,
    };
  }
}

function listWindow(workspace: Workspace): Uint16Array {
  const docs = workspaceArray(workspace, Uint16Array, WINDOW_DOCS);
  workspace.kernels.fillBits(workspace.selection, WINDOW_DOCS);
  workspace.kernels.listBits(workspace.selection, docs.byteOffset);
  return docs;
}
