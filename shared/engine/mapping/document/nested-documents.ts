import type { Json } from '#shared/json/json.js';
import type { Settings } from '#shared/settings/setting.js';
import type { DocumentSink } from '../../indexing/document-sink.js';
import { mapperParsing } from '../errors.js';
import { isBelow } from '../relations.js';
import { mappingSettings } from '../settings.js';
import type { FieldNode, NestedOptions } from '../tree.js';

type Value = readonly [node: FieldNode, value: Json];

/** The root, or one of the documents nested in it. */
interface Unit {
  readonly path: string;
  /** Its place in the order of beginning: 0 for the root. */
  readonly number: number;
  readonly parent: Unit | undefined;
  readonly offset: number;
  readonly options: NestedOptions;
  readonly values: Value[];
  /** How many objects of each path it has had. */
  readonly counts: Map<string, number>;
}

/**
 * The nested objects of one document. A sink takes a document's own values first, and a nested object may give some of
 * its values to those around it. So only the root's values are indexed as they are met, and the rest are held back.
 */
export class NestedDocuments {
  private current: Unit = newUnit({ path: '', number: 0, parent: undefined, offset: 0, options: {} });
  private readonly units: Unit[] = [];
  private readonly countMax: number;

  constructor(
    settings: Settings,
    private readonly index: (node: FieldNode, value: Json) => void,
  ) {
    this.countMax = settings.get(mappingSettings.nestedObjectsMax);
  }

  /** What `walk` adds belongs to a new document, nested in the current one. */
  within(path: string, options: NestedOptions, walk: () => void): void {
    if (this.units.length === this.countMax) throw tooMany(this.countMax);
    const parent = this.current;
    const offset = parent.counts.get(path) ?? 0;
    parent.counts.set(path, offset + 1);
    this.current = newUnit({ path, number: this.units.length + 1, parent, offset, options });
    this.units.push(this.current);
    walk();
    this.current = parent;
  }

  add(node: FieldNode, value: Json): void {
    let unit = this.current;
    // A copy may be meant for a document further out.
    while (unit.parent !== undefined && !isBelow(node.path, unit.path)) unit = unit.parent;
    let reachesRoot = false;
    for (; unit.parent !== undefined; unit = unit.parent) {
      unit.values.push([node, value]);
      reachesRoot ||= unit.options.includeInRoot === true;
      if (!unit.options.includeInParent) break;
    }
    if (reachesRoot || unit.parent === undefined) this.index(node, value);
  }

  finish(sink: DocumentSink): void {
    for (const { path, parent, offset, values } of this.units) {
      sink.beginNested(path, parent?.number ?? 0, offset);
      for (const [node, value] of values) this.index(node, value);
    }
  }
}

function newUnit(place: Omit<Unit, 'values' | 'counts'>): Unit {
  return { ...place, values: [], counts: new Map() };
}

function tooMany(limit: number): Error {
  return mapperParsing(
    `The number of nested documents has exceeded the allowed limit of [${limit}]. ` +
      `This limit can be set by changing the [${mappingSettings.nestedObjectsMax.key}] index level setting.`,
  );
}
