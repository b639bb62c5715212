import type { Schema } from '#proto/internal/storage.js';
import type { PageCache } from '../store/page-cache.js';
import type { JobName } from './jobs.js';
import type { JobMessage, News } from './protocol.js';
import type { JobOptions, SegmentList } from './workers.js';

const SCHEMAS_MAX = 256;

/** Keeps track of what one runner of jobs has been told, and of what it has yet to hear. */
export class Briefing {
  private readonly files = new Set<number>();
  private readonly lists = new Set<number>();
  private readonly schemas = new Set<string>();
  private news: News | undefined;

  constructor(private readonly cache: PageCache) {}

  /** The runner must get it. */
  messageFor(id: number, name: JobName, input: unknown, options: JobOptions, ticket?: number): JobMessage {
    const schema = options.schema && this.nameSchema(options.schema);
    const segments = options.segments && this.nameList(options.segments);
    return { id, name, input, schema, segments, news: this.takeNews(), ticket };
  }

  takeNews(): News | undefined {
    const { news } = this;
    this.news = undefined;
    return news;
  }

  forgetFile(id: number): void {
    if (this.files.delete(id)) this.pendingNews().files.push(id);
  }

  forgetList(id: number): void {
    if (this.lists.delete(id)) this.pendingNews().lists.push(id);
  }

  forgetLists(): void {
    for (const id of this.lists) this.forgetList(id);
  }

  private nameSchema(schema: Schema): string | Schema {
    if (this.schemas.has(schema.key)) return schema.key;
    if (this.schemas.size === SCHEMAS_MAX) {
      const [oldest] = this.schemas;
      this.schemas.delete(oldest);
      this.pendingNews().schemas.push(oldest);
    }
    this.schemas.add(schema.key);
    return schema;
  }

  private nameList({ id, parts }: SegmentList): number | SegmentList {
    if (this.lists.has(id)) return id;
    this.lists.add(id);
    for (const { file } of parts) {
      if (!this.files.has(file.id)) this.pendingNews().tables.set(file.id, this.cache.tableOf(file));
      this.files.add(file.id);
    }
    return {
      id,
      parts: parts.map(({ file, deletions }) => ({ file: { id: file.id, sizeBytes: file.sizeBytes }, deletions })),
    };
  }

  private pendingNews(): News {
    return (this.news ??= { tables: new Map(), files: [], lists: [], schemas: [] });
  }
}
