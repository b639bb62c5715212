// A join field holds the name of a document's relation, as a keyword. Beside it, each family has a keyword of its own,
// such as `link#question`, in which a parent has its own id and its children have that too. So relatives share an ordinal.
import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type Json, type JsonObject, type JsonScalar } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { checkTermLength } from '../../analysis/term-bytes.js';
import type { DocumentSink, TermsShape } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { FieldType, StructuredValues } from '../field-type.js';
import { textTerms } from './text-terms.js';

const KEYWORD: TermsShape = { frequencies: false, positions: false, norms: false, ordinals: true };

/** One kind of parent, and the kinds of children that it may have. */
export interface Family {
  readonly parent: string;
  readonly children: readonly string[];
  /** The parent's id, in all of them. */
  readonly key: FieldType;
}

export class JoinField implements FieldType {
  readonly name: string;
  readonly type = 'join';
  readonly searchable = true;
  readonly hasColumn = true;
  readonly terms = textTerms(KEYWORD);
  readonly subfields: readonly FieldType[];
  readonly structured: StructuredValues = {
    readsSpelling: true,
    index: (value, sink) => this.indexObject(value, sink),
  };
  private readonly byParent = new Map<string, Family>();
  private readonly byChild = new Map<string, Family>();

  constructor(parameters: FieldParameters) {
    this.name = parameters.name;
    const eager = parameters.reader.boolean('eager_global_ordinals') ?? true;
    parameters.recorded.set('eager_global_ordinals', { value: eager, shown: true, change: 'updatable' });
    const relations = new ObjectReader('relations', parameters.reader.object('relations') ?? {}, mapperParsing);
    for (const parent of relations.remainingKeys()) this.addFamily(parent, relations.strings(parent) ?? []);
    const families = [...this.byParent.values()];
    const shown = families.map(({ parent, children }) => [parent, children.length === 1 ? children[0] : [...children]]);
    parameters.record<Json>('relations', Object.fromEntries(shown) as JsonObject, null, 'updatable');
    this.subfields = families.map(({ key }) => key);
  }

  familyOfParent(name: string): Family | undefined {
    return this.byParent.get(name);
  }

  familyOfChild(name: string): Family | undefined {
    return this.byChild.get(name);
  }

  index(value: JsonScalar, sink: DocumentSink): void {
    this.indexRelation(value.toString(), undefined, sink);
  }

  /** An update may add relations, but none that the documents so far have no key for. */
  checkSuccessor(next: JoinField | undefined): void {
    const refuse = (change: string): never => {
      throw illegalArgument(`Mapper for [${this.name}] conflicts with existing mapping: cannot ${change}`);
    };
    for (const { parent, children } of this.byParent.values()) {
      const kept = next?.byParent.get(parent) ?? refuse(`remove parent [${parent}]`);
      for (const child of children) if (!kept.children.includes(child)) refuse(`remove child [${child}]`);
      if (next?.byChild.has(parent) && !this.byChild.has(parent))
        refuse(`create child [${parent}] from an existing parent`);
    }
    for (const child of this.byChild.keys()) {
      if (next?.byParent.has(child) && !this.byParent.has(child))
        refuse(`create parent [${child}] from an existing child`);
    }
  }

  private addFamily(parent: string, children: readonly string[]): void {
    const family = { parent, children: [...new Set(children)], key: keyField(`${this.name}#${parent}`) };
    this.byParent.set(parent, family);
    for (const child of family.children) {
      if (this.byChild.has(child)) throw mapperParsing(`[${child}] cannot have multiple parents`);
      this.byChild.set(child, family);
    }
  }

  private indexObject(value: JsonObject | Json[], sink: DocumentSink): void {
    const { name, parent, ...rest } = value as JsonObject;
    const [unknown] = Object.keys(rest);
    if (unknown !== undefined) throw illegalArgument(`unknown field name [${unknown}] in join field [${this.name}]`);
    if (!isScalar(name)) throw illegalArgument(`[name] is missing for join field [${this.name}]`);
    this.indexRelation(name.toString(), isScalar(parent) ? parent.toString() : undefined, sink);
  }

  private indexRelation(name: string, parentId: string | undefined, sink: DocumentSink): void {
    const [asChild, asParent] = [this.byChild.get(name), this.byParent.get(name)];
    if (!asChild && !asParent) throw illegalArgument(`unknown join name [${name}] for field [${this.name}]`);
    const names = sink.terms(this.name, KEYWORD);
    if (names.lastPosition >= 0) throw illegalArgument(`join field [${this.name}] takes only one value`);
    names.addText(name);
    if (asChild !== undefined) {
      if (parentId === undefined) throw illegalArgument(`[parent] is missing for join field [${this.name}]`);
      if (sink.identity?.routing === undefined)
        throw illegalArgument(`[routing] is missing for join field [${this.name}]`);
      asChild.key.index(parentId, sink);
    }
    if (sink.identity !== undefined) asParent?.key.index(sink.identity.id, sink);
  }
}

function keyField(name: string): FieldType {
  return {
    name,
    type: 'parent',
    searchable: true,
    hasColumn: true,
    terms: textTerms(KEYWORD),
    index(id, sink) {
      checkTermLength(id.toString());
      sink.terms(name, KEYWORD).addText(id.toString());
    },
  };
}
