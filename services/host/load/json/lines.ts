import { type Row, ROW_LENGTH_MAX, rowTooLong } from '../row.js';
import { documentRow } from './document.js';

/** NDJSON: a document on each line that is not blank. */
export async function* readJsonLines(text: AsyncIterable<string>, idField: string | undefined): AsyncGenerator<Row> {
  let line = 1;
  let unfinished = '';
  for await (const piece of endingInLineFeed(text)) {
    const lines = piece.split('\n');
    lines[0] = unfinished + lines[0];
    if (lines[0].length > ROW_LENGTH_MAX) throw rowTooLong(line);
    unfinished = lines.pop() ?? '';
    for (const written of lines) {
      // Also drops the byte order mark of a file that was appended to another.
      const source = written.trim();
      if (source !== '') yield documentRow(source, { line }, idField);
      line++;
    }
  }
}

async function* endingInLineFeed(text: AsyncIterable<string>): AsyncGenerator<string> {
  yield* text;
  yield '\n';
}
