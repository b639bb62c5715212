import { illegalArgument } from '#shared/errors/common.js';
import { pathOf } from '../../pipeline/options.js';
import { type ProcessorFactory, readingText } from '../../pipeline/processor.js';
import { copyOf } from '../../pipeline/values.js';

interface Dialect {
  readonly separator: string;
  readonly quote: string;
  readonly trims: boolean;
}

export const csv: ProcessorFactory = (options) => {
  const names = options.strings('target_fields') ?? options.missing('target_fields');
  if (names.length === 0) throw options.error('target_fields', "target fields list can't be empty");
  const targets = options.blaming('target_fields', () => names.map(pathOf));
  const dialect = {
    separator: options.parsed('separator', oneCharacter, ','),
    quote: options.parsed('quote', oneCharacter, '"'),
    trims: options.boolean('trim'),
  };
  const emptyValue = options.value('empty_value');

  return readingText(options, (line, document) => {
    const cells = new CellReader(line, dialect);
    for (const target of targets) {
      if (cells.isDone) return;
      const cell = cells.next();
      if (cell !== '') target.set(document, cell);
      else if (emptyValue !== undefined) target.set(document, copyOf(emptyValue));
    }
  });
};

function oneCharacter(text: string): string {
  if (text.length !== 1) throw illegalArgument('has to be a single character');
  return text;
}

/** Reads one line. A library's parser is a stream, which costs many times more to set up than a line does to read. */
class CellReader {
  private at = 0;

  constructor(
    private readonly line: string,
    private readonly dialect: Dialect,
  ) {}

  get isDone(): boolean {
    return this.at > this.line.length;
  }

  next(): string {
    const { line, dialect } = this;
    const start = this.at;
    const plain = this.upToSeparator();
    const padding = plain.length - plain.trimStart().length;
    if (plain[padding] === dialect.quote) return this.quoted(start + padding + 1);
    const cell = dialect.trims ? plain.trim() : plain;
    const illegal = cell.includes(dialect.quote) ? cell.indexOf(dialect.quote) : cell.search(/[\r\n]/);
    if (illegal < 0) return cell;
    throw illegalArgument(`Illegal character inside unquoted field at ${line.indexOf(cell, start) + illegal}`);
  }

  /** Within quotes, a doubled quote stands for one. */
  private quoted(start: number): string {
    const {
      line,
      dialect: { quote },
    } = this;
    let end = line.indexOf(quote, start);
    while (end >= 0 && line[end + 1] === quote) end = line.indexOf(quote, end + 2);
    if (end < 0) throw illegalArgument('Unmatched quote');
    this.at = end + 1;
    if (this.upToSeparator().trim() !== '') throw illegalArgument(`character after quoted field at ${end + 1}`);
    return line.slice(start, end).replaceAll(quote + quote, () => quote);
  }

  private upToSeparator(): string {
    const found = this.line.indexOf(this.dialect.separator, this.at);
    const text = this.line.slice(this.at, found < 0 ? undefined : found);
    this.at += text.length + 1;
    return text;
  }
}
