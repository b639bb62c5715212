import type { Workspace } from '#shared/engine/kernels/workspace.js';
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import type { FielddataAccount } from '#shared/engine/segment/columns/fielddata.js';
import { PagedFile } from '#shared/engine/segment/file/paged-file.js';
import { type Leaf, leavesOf } from '#shared/engine/segment/leaf.js';
import { Segment } from '#shared/engine/segment/segment.js';
import { once } from '#shared/runtime/once.js';
import type { SegmentFile } from '../store/segment-store.js';
import type { CachedPages } from './cached-pages.js';
import { compileSchema, type JobContext } from './job-context.js';
import type { JobMessage, News } from './protocol.js';

/**
 * The segments and mappings that one thread has been told of. Each is opened on first use, so that one which fails to
 * open fails a job, and is tried again by the next.
 */
export class Holdings {
  private readonly tables = new Map<number, Int32Array>();
  private readonly segments = new Map<number, Segment>();
  private readonly lists = new Map<number, () => Leaf[]>();
  private readonly mappings = new Map<string, () => Mapping>();

  constructor(
    private readonly workspace: Workspace,
    private readonly pages: CachedPages,
    private readonly fielddataOf: (file: number) => FielddataAccount,
  ) {}

  takeIn(news: News | undefined): void {
    if (news === undefined) return;
    for (const id of news.files) [this.tables, this.segments].forEach((known) => known.delete(id));
    for (const [id, table] of news.tables) this.tables.set(id, table);
    for (const id of news.lists) this.lists.delete(id);
    for (const key of news.schemas) this.mappings.delete(key);
  }

  /** For every job, even one that is not run: what it tells is told only once. */
  learn({ news, schema, segments: list }: JobMessage): void {
    this.takeIn(news);
    if (typeof schema === 'object')
      this.mappings.set(
        schema.key,
        once(() => compileSchema(schema)),
      );
    if (typeof list === 'object') {
      const open = (): Leaf[] =>
        leavesOf(list.parts.map(({ file, deletions }) => ({ segment: this.segmentOf(file), deletions })));
      this.lists.set(list.id, once(open));
    }
  }

  /** What a job names. */
  open({ schema, segments: list }: JobMessage): Pick<JobContext, 'leaves' | 'mapping'> {
    return {
      leaves: this.lists.get((typeof list === 'object' ? list.id : list) ?? -1)?.() ?? [],
      mapping: this.mappings.get((typeof schema === 'object' ? schema.key : schema) ?? '') as () => Mapping,
    };
  }

  private segmentOf(file: SegmentFile): Segment {
    let segment = this.segments.get(file.id);
    if (segment === undefined) {
      const source = this.pages.source(file, this.tables.get(file.id) as Int32Array);
      segment = new Segment(new PagedFile(this.workspace, source), file.sizeBytes, this.fielddataOf(file.id));
      this.segments.set(file.id, segment);
    }
    return segment;
  }
}
