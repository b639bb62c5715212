import { type ParsedTokenInfo, Tokenizer, TokenizerError, TokenType } from '@streamparser/json';
import { LoadError, type Place, type Row, ROW_LENGTH_MAX, rowTooLong } from '../row.js';
import { documentRow, NOT_AN_OBJECT } from './document.js';

/** The items of a JSON array, or objects that follow one another, however they are laid out in lines. */
export async function* readJsonArray(text: AsyncIterable<string>, idField: string | undefined): AsyncGenerator<Row> {
  const cutter = new ItemCutter(idField);
  for await (const piece of text) yield* cutter.write(Buffer.from(piece));
  yield* cutter.end();
}

/** Finds where items begin and end, and builds no values: each item's own text is its document. */
class ItemCutter {
  private readonly tokenizer = new Tokenizer({ separator: '\n' });
  private readonly rows: Row[] = [];
  private line = 1;
  private items = 0;
  private isInArray = false;
  /** The item that is being read, and how many of its brackets are open. */
  private open: { readonly place: Place; readonly offset: number; depth: number } | undefined;
  /** The chunks that it may have begun in, each with its offset in the whole. */
  private held: { readonly offset: number; readonly bytes: Buffer }[] = [];
  private writtenBytes = 0;
  /** The offset of the last token that left no item open. */
  private settledBytes = 0;

  constructor(private readonly idField: string | undefined) {
    this.tokenizer.onToken = (token) => this.take(token);
  }

  write(bytes: Buffer): Row[] {
    if (this.open === undefined) this.held = [];
    this.held.push({ offset: this.writtenBytes, bytes });
    this.writtenBytes += bytes.length;
    try {
      this.tokenizer.write(bytes);
    } catch (error) {
      if (!(error instanceof TokenizerError)) throw error;
      const [problem] = error.message.split(' at chunk position');
      throw new LoadError(`line ${this.line} is not valid JSON: ${problem}`);
    }
    if (this.writtenBytes - this.settledBytes > ROW_LENGTH_MAX) throw rowTooLong(this.open?.place.line ?? this.line);
    return this.rows.splice(0);
  }

  end(): Row[] {
    if (this.open !== undefined) throw cutShort(`the item that begins on line ${this.open.place.line}`);
    if (this.isInArray) throw cutShort('the array');
    // Completes a last word or number, or shows that it is none.
    return this.write(Buffer.from('\n'));
  }

  private take({ token, offset }: ParsedTokenInfo): void {
    const { open } = this;
    if (token === TokenType.SEPARATOR) this.line++;
    else if (open === undefined) this.takeBetweenItems(token, offset);
    else if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) open.depth++;
    else if ((token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) && --open.depth === 0) {
      this.rows.push(documentRow(this.cut(open.offset, offset + 1), open.place, this.idField));
      this.open = undefined;
    }
    if (this.open === undefined) this.settledBytes = offset;
  }

  /** A comma too many or too few between items leaves no doubt about them. */
  private takeBetweenItems(token: TokenType, offset: number): void {
    if (token === TokenType.COMMA) return;
    if (token === (this.isInArray ? TokenType.RIGHT_BRACKET : TokenType.LEFT_BRACKET)) {
      this.isInArray = !this.isInArray;
    } else if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      this.open = { place: this.nextPlace(), offset, depth: 1 };
    } else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET || token === TokenType.COLON) {
      throw new LoadError(`line ${this.line} is not valid JSON: a bracket or a colon is out of place`);
    } else {
      this.rows.push({ ...this.nextPlace(), refusal: NOT_AN_OBJECT });
    }
  }

  private nextPlace(): Place {
    return { line: this.line, item: ++this.items };
  }

  /** No string holds a raw line feed, so the item can be put on one line. */
  private cut(start: number, end: number): string {
    const parts = this.held.map(({ offset, bytes }) => bytes.subarray(Math.max(start - offset, 0), end - offset));
    this.held = this.held.slice(-1);
    return Buffer.concat(parts).toString().replace(/\n\s*/g, ' ');
  }
}

function cutShort(what: string): LoadError {
  return new LoadError(`the file ends inside ${what}: it is cut short, or a bracket is missing`);
}
