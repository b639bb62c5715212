// `doc['field']`: the values that a column holds for the document at hand.
import { badArgument, outOfBounds, Thrown } from '#shared/script/errors.js';
import { LIST } from '#shared/script/library/lists.js';
import { meter } from '#shared/script/meter.js';
import { asInt, asString } from '#shared/script/values/casts.js';
import { JavaType } from '#shared/script/values/java-type.js';
import { Native, type Value } from '#shared/script/values/value.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import { isVectorField } from '../mapping/types/dense-vector.js';
import type { SearchableShard } from '../query/context.js';
import type { ColumnCursor } from '../segment/columns/column-cursor.js';
import { DocumentValues } from '../segment/columns/document-values.js';
import type { Leaf } from '../segment/leaf.js';
import { ID, INDEX } from '../segment/metadata-fields.js';
import { decoderOf } from './decoders.js';
import { POINT_METHODS } from './geo-values.js';
import { VectorValues } from './vector-values.js';

const STEPS_PER_VALUE = 8;
const NO_VALUE =
  "A document doesn't have a value for a field! Use doc[<field>].size()==0 to check if a document is missing a field!";

/** One object serves all the documents of a leaf: it shows those of the one that its `Doc` is on. */
export abstract class DocValues extends Native {
  abstract size(): number;
  /** `index` is below the size, which has just been asked for. */
  protected abstract at(index: number): Value;

  get type(): JavaType {
    return VALUES;
  }

  override lookUp(key: Value): Value {
    const [index, size] = [asInt(key), this.size()];
    if (size === 0) throw new Thrown('IllegalStateException', NO_VALUE);
    if (index < -size || index >= size) throw outOfBounds(index, size);
    return this.at(index < 0 ? index + size : index);
  }

  override items(): Value[] {
    meter.step(this.size() * STEPS_PER_VALUE);
    return Array.from({ length: this.size() }, (_, index) => this.at(index));
  }
}

const VALUES = new JavaType(['ScriptDocValues', 'List', 'Collection', 'Iterable'])
  .define<DocValues>({
    getValue: (self) => self.lookUp(0),
    getValues: (self) => self,
    get: (self, index) => self.lookUp(index),
    size: (self) => self.size(),
    getLength: (self) => self.size(),
    isEmpty: (self) => self.size() === 0,
  })
  .define(POINT_METHODS)
  .borrow<DocValues>(LIST, (self) => Object.freeze(self.items()) as Value[]);

class ColumnValues extends DocValues {
  constructor(
    private readonly doc: Doc,
    private readonly values: DocumentValues,
    private readonly decode: (cursor: ColumnCursor, index: number) => Value,
  ) {
    super();
  }

  size(): number {
    return this.values.load(this.doc.current);
  }

  protected at(index: number): Value {
    return this.decode(this.values.cursor as ColumnCursor, this.values.first + index);
  }
}

class OneValue extends DocValues {
  constructor(protected readonly at: () => Value) {
    super();
  }

  size(): number {
    return 1;
  }
}

/** The variable `doc`. */
export class Doc extends Native {
  /** Numbered within the leaf. */
  current = 0;
  private readonly byField = new Map<Value, DocValues | VectorValues>();
  private freeCursors: number[];

  /**
   * A script names its fields only as it runs, which may be in a narrower scope of the workspace than this lives in.
   * So room for `fieldsMax` cursors is set aside now.
   */
  constructor(
    readonly shard: SearchableShard,
    readonly leaf: Leaf,
    private readonly fieldsMax: number,
  ) {
    super();
    this.freeCursors = Array.from({ length: fieldsMax }, () => shard.workspace.allocate(WINDOW_DOCS * 8));
  }

  get type(): JavaType {
    return DOC;
  }

  override lookUp(name: Value): DocValues | VectorValues {
    let values = this.byField.get(name);
    if (values === undefined) this.byField.set(name, (values = this.open(asString(name))));
    return values;
  }

  private open(name: string): DocValues | VectorValues {
    const { shard, leaf } = this;
    if (name === INDEX) return new OneValue(() => shard.index);
    if (name === ID) return new OneValue(() => leaf.segment.stored().document(this.current).id);
    const field = shard.mapping.field(name);
    if (field === undefined) throw badArgument(`No field found for [${name}] in mapping with types []`);
    if (isVectorField(field)) return new VectorValues(this, field);
    const decode = decoderOf(field, leaf.segment);
    const column = leaf.segment.column((field.precise ?? field).name);
    return new ColumnValues(this, new DocumentValues(column?.cursor(this.takeCursor())), decode);
  }

  private takeCursor(): number {
    const pointer = this.freeCursors.pop();
    if (pointer === undefined) throw badArgument(`a script can read at most [${this.fieldsMax}] fields through [doc]`);
    return pointer;
  }
}

const DOC = new JavaType(['LeafDocLookup', 'Map']).define<Doc>({
  get: (self, name) => self.lookUp(name),
  containsKey: ({ shard }, name) => shard.mapping.field(asString(name)) !== undefined,
});
