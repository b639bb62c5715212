// `pleiad load`: a client of a node's REST API, which a node never imports.
import { isSystemError } from '../start-failure.js';
import { BatchWriter } from './batch-writer.js';
import { Display, formatCount, printable } from './display.js';
import { readRows } from './formats.js';
import { describeReply, fieldTypesOf, IndexClient } from './index-client.js';
import { Input } from './input.js';
import { Loader } from './loader.js';
import { type LoadOptions, parseLoadOptions, USAGE } from './options.js';
import { describePlace, LoadError, type Note } from './row.js';
import type { FieldTypes } from './table/columns.js';

const EXIT = { loaded: 0, stopped: 1, refused: 2 };

/** Gives the exit code. */
export async function runLoad(args: string[], environment: NodeJS.ProcessEnv): Promise<number> {
  try {
    const options = parseLoadOptions(args, environment);
    if (options !== undefined) return await load(options, interruption());
    console.log(USAGE);
    return EXIT.loaded;
  } catch (error) {
    console.error(printable(`pleiad: ${reasonOf(error)}`));
    return EXIT.stopped;
  }
}

async function load(options: LoadOptions, signal: AbortSignal): Promise<number> {
  const client = await IndexClient.create(options.connection, options.index);
  const input = await Input.open(options.path, signal);
  const display = new Display();
  const note: Note = (message) => display.say(message);
  const writer = new BatchWriter(client, options, signal);
  const loader = new Loader(writer, note, signal);

  display.start(input.sizeBytes, () => ({ readBytes: input.readBytes, rows: loader.passed }));
  try {
    const fields = await readFieldTypes(client, writer);
    await loader.load(readRows(input.text(options.encoding), options, fields, note), options.skip);
    if (loader.passed === 0) throw new LoadError('the file has no rows');
    if (loader.passed < options.skip) throw new LoadError(`the file has only ${loader.passed} rows to skip`);
  } catch (error) {
    note(`pleiad: ${reasonOf(error)}`);
    if (loader.lastPassed !== undefined && loader.passed > options.skip) {
      note(`Stopped after ${describePlace(loader.lastPassed)}. To load the rest, repeat with --skip ${loader.passed}`);
    }
    return EXIT.stopped;
  } finally {
    input.close();
    if (loader.counts.created + loader.counts.replaced > 0) await refresh(client, note);
    display.stop();
    console.log(printable(summaryOf(loader, options.index)));
  }
  return loader.counts.refused > 0 ? EXIT.refused : EXIT.loaded;
}

/** The first signal lets the batch under way be accounted for. A second ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  return controller.signal;
}

/** Asked whatever the format, so that a wrong address or password shows before any row could be in doubt. */
async function readFieldTypes(client: IndexClient, writer: BatchWriter): Promise<FieldTypes> {
  let reply = await client.mappings();
  for (let retry = 0; reply.status === 429 && (await writer.mayRetry(retry)); retry++) reply = await client.mappings();
  if (reply.status === 200) return fieldTypesOf(reply.body ?? {});
  // One who may write need not be allowed to see the mapping.
  if (reply.status === 404 || reply.status === 403) return new Map();
  throw new LoadError(describeReply(reply));
}

/** The documents are safe whether or not this succeeds, and one who may write need not be allowed to refresh. */
async function refresh(client: IndexClient, note: Note): Promise<void> {
  const reply = await client.refresh().catch(() => undefined);
  if (reply?.status !== 200) note('searches will find the documents after the next refresh of the index');
}

function summaryOf({ counts }: Loader, index: string): string {
  const loaded = counts.created + counts.replaced;
  const others: [number, string][] = [
    [counts.replaced, 'of them replaced a document with the same id'],
    [counts.dropped, 'dropped by a pipeline'],
    [counts.refused + counts.unsent, 'refused'],
    [counts.doubtful, 'in doubt'],
  ];
  const details = others.filter(([count]) => count > 0).map(([count, what]) => `; ${formatCount(count)} ${what}`);
  return `Loaded ${formatCount(loaded)} ${loaded === 1 ? 'row' : 'rows'} into [${index}]${details.join('')}.`;
}

/** Throws a bug on. */
function reasonOf(error: unknown): string {
  if (error instanceof LoadError || isSystemError(error)) return error.message;
  if (error instanceof Error && error.name === 'AbortError') return 'interrupted';
  throw error;
}
