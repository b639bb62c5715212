import { isUtf8 } from 'node:buffer';
import type { Failure } from '#proto/v1/common.js';
import { Action, type WriteItem } from '#proto/v1/documents.js';
import { validationFailed } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { CARRIAGE_RETURN, LINE_FEED, SPACE } from '#shared/text/ascii.js';
import { NO_BYTES } from '../../http/body.js';
import { type ActionLine, type BulkDefaults, malformed, parseActionLine } from './bulk-action.js';
import { withUpdateBody } from './update-body.js';

const ACTION_START = /^\{\s*"(?:create|delete|index|update)"\s*:\s*\{/;

export interface BulkBody {
  readonly items: WriteItem[];
  /** By slot: the updates whose bodies could not be read. They fail alone. */
  readonly unreadable: Map<number, Failure>;
}

/** A bad action line fails the whole request, since the lines after it could not be told apart with certainty. */
export function parseBulkBody(body: Buffer, defaults: BulkDefaults): BulkBody {
  const parsed: BulkBody = { items: [], unreadable: new Map() };
  const lines = new Lines(body);
  let action: ActionLine | undefined;
  let actionStart = 0;
  let actionEnd = 0;

  while (lines.next()) {
    const line = lines.number;
    // A load of generated ids repeats one action line, which is parsed once.
    if (action === undefined || !lines.equals(actionStart, actionEnd)) {
      action = parseActionLine(lines.text(), line, defaults);
      if (action.item.index === '') throw validationFailed('index is missing');
      actionStart = lines.start;
      actionEnd = lines.end;
    }
    if (action.item.action === Action.DELETE) {
      parsed.items.push(action.item);
      continue;
    }
    if (!lines.next()) throw malformed(line, 'expected a document on the next line');
    // A blank line stands for a document if an action follows it. Otherwise the file is only double-spaced.
    const isMissing = lines.number > line + 1 && ACTION_START.test(lines.bytes().toString());
    if (isMissing) lines.repeat();
    const source = isMissing ? NO_BYTES : lines.bytes();
    if (action.item.action === Action.UPDATE) addUpdate(parsed, action, source);
    else parsed.items.push({ ...action.item, source });
  }
  return parsed;
}

function addUpdate({ items, unreadable }: BulkBody, { item, returnSource }: ActionLine, body: Buffer): void {
  try {
    items.push(withUpdateBody(item, body, returnSource));
  } catch (error) {
    unreadable.set(items.length, toFailure(error));
    items.push(item);
  }
}

/** A cursor over the lines that are not blank, without their line ends. It starts before the first. */
class Lines {
  start = 0;
  end = 0;
  /** From 1, counting blank lines too. */
  number = 0;
  private nextStart = 0;

  constructor(private readonly body: Buffer) {}

  next(): boolean {
    const { body } = this;
    while (this.nextStart < body.length) {
      const lineFeed = body.indexOf(LINE_FEED, this.nextStart);
      const end = lineFeed < 0 ? body.length : lineFeed;
      this.start = this.nextStart;
      this.end = body[end - 1] === CARRIAGE_RETURN ? end - 1 : end;
      this.nextStart = end + 1;
      this.number++;
      for (let i = this.start; i < this.end; i++) if (body[i] > SPACE) return true;
    }
    return false;
  }

  /** Makes `next` come to the current line again. */
  repeat(): void {
    this.nextStart = this.start;
    this.number--;
  }

  bytes(): Buffer {
    return this.body.subarray(this.start, this.end);
  }

  text(): string {
    const text = this.body.toString('utf8', this.start, this.end);
    if (text.includes('\uFFFD') && !isUtf8(this.bytes())) throw malformed(this.number, 'expected UTF-8');
    // Also drops the byte order mark of a file that was appended to another.
    return text.trimStart();
  }

  /** Compares backwards, because action lines differ in their ids, which come last. */
  equals(start: number, end: number): boolean {
    const { body } = this;
    const distance = this.start - start;
    if (this.end - end !== distance) return false;
    for (let i = end - 1; i >= start; i--) if (body[i] !== body[i + distance]) return false;
    return true;
  }
}
