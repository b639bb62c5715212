import { BARE_TERMS, type DocumentSink, FIELD_NAMES } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';

/** Where a field's values go, by the parameters `index`, `doc_values` and `store`. */
export class Storage {
  readonly indexed: boolean;
  readonly searchable: boolean;
  readonly hasColumn: boolean;
  readonly stored: boolean;
  private readonly name: string;

  constructor(parameters: FieldParameters, column: 'by default' | 'never' = 'by default') {
    this.indexed = parameters.boolean('index', true);
    this.stored = parameters.boolean('store', false);
    this.hasColumn = column !== 'never' && parameters.boolean('doc_values', true);
    this.searchable = this.indexed || this.hasColumn;
    this.name = parameters.name;
  }

  /** Lets `exists` find the document where no column shows it. */
  markPresent(sink: DocumentSink): void {
    if (this.hasColumn || !(this.searchable || this.stored)) return;
    sink.terms(FIELD_NAMES, BARE_TERMS).addText(this.name);
  }
}
