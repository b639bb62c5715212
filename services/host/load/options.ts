import { unescape } from 'node:querystring';
import { parseArgs } from 'node:util';
import { LoadError } from './row.js';
import { COLUMN_TYPES, type ColumnType, type DecimalMark } from './table/cells.js';

const DEFAULT_URL = 'http://127.0.0.1:9200';
const DEFAULT_RETRIES = 10;
const FORMATS = ['ndjson', 'json', 'csv', 'tsv'] as const;

const TABLE_FLAGS = {
  delimiter: { type: 'string' },
  'no-quotes': { type: 'boolean' },
  'header-line': { type: 'string' },
  columns: { type: 'string' },
  type: { type: 'string', multiple: true },
  'decimal-mark': { type: 'string' },
} as const;

const FLAGS = {
  url: { type: 'string' },
  user: { type: 'string', short: 'u' },
  'api-key': { type: 'string' },
  ca: { type: 'string' },
  id: { type: 'string' },
  pipeline: { type: 'string' },
  format: { type: 'string' },
  encoding: { type: 'string' },
  skip: { type: 'string' },
  retries: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  ...TABLE_FLAGS,
} as const;

export const USAGE = `Usage: pleiad load INDEX FILE [options]

Loads NDJSON, a JSON array, CSV or TSV into an index. FILE may be gzipped, or - for standard input.

The node:
  --url URL                   Default: ${DEFAULT_URL} (or set PLEIAD_URL)
  -u, --user NAME[:PASSWORD]  Basic authentication (or set PLEIAD_USER and PLEIAD_PASSWORD)
  --api-key KEY               Encoded, or as ID:SECRET (or set PLEIAD_API_KEY)
  --ca FILE                   The certificate authority to trust, in PEM (or set PLEIAD_CA)
  --retries N                 How often to resend what a busy node turns away. Default: ${DEFAULT_RETRIES}

The rows:
  --id FIELD                  Takes each document's id from this field or column
  --pipeline NAME             Sends the documents through an ingest pipeline
  --format FORMAT             ${FORMATS.join(', ')}. Default: by the file's name and first line
  --encoding NAME             Such as windows-1252 or utf-16le. Default: utf-8
  --skip N                    Leaves out the first N rows, to go on with a load that stopped

CSV and TSV:
  --delimiter CHARACTER       Default: a comma, semicolon, tab or bar, by the first lines
  --no-quotes                 Reads quotes as plain text
  --header-line N             The line of the column names. Default: the first below any titles
  --columns A,B,C             The column names, if the file has none or those on --header-line will not do
  --type COLUMN=TYPE          ${COLUMN_TYPES.join(', ')}; may be repeated
  --decimal-mark MARK         A point or a comma

Exits with 0 if every row was loaded, 2 if some were refused, and 1 if the load stopped.`;

export type Format = (typeof FORMATS)[number];

export interface Connection {
  /** Without credentials, so that it may be shown. */
  readonly url: URL;
  readonly authorization?: string;
  readonly caPath?: string;
}

export interface TableOptions {
  readonly delimiter?: string;
  readonly hasQuotes: boolean;
  readonly headerLine?: number;
  readonly columns?: readonly string[];
  readonly types: ReadonlyMap<string, ColumnType>;
  readonly decimalMark?: DecimalMark;
}

export interface LoadOptions {
  readonly index: string;
  readonly path: string;
  readonly connection: Connection;
  readonly retries: number;
  readonly idField?: string;
  readonly pipeline?: string;
  readonly format?: Format;
  readonly encoding: string;
  readonly skip: number;
  readonly table: TableOptions;
  /** Those that were given. */
  readonly tableFlags: readonly string[];
}

type CommandLine = ReturnType<typeof parseArgs<{ options: typeof FLAGS; allowPositionals: true }>>;
type Flags = CommandLine['values'];

/** Undefined if help was asked for. No message repeats an argument that might be a secret. */
export function parseLoadOptions(args: string[], environment: NodeJS.ProcessEnv): LoadOptions | undefined {
  const { values: flags, positionals } = parseCommandLine(args);
  if (flags.help) return undefined;
  if (positionals.length !== 2 || positionals.includes('')) throw misuse('load takes an index and a file');
  if (flags.id === '') throw misuse('--id takes the name of a field');
  return {
    index: positionals[0],
    path: positionals[1],
    connection: connectionOf(flags, environment),
    retries: count('retries', flags.retries) ?? DEFAULT_RETRIES,
    idField: flags.id,
    pipeline: flags.pipeline,
    format: flags.format === undefined ? undefined : oneOf('format', flags.format, FORMATS),
    encoding: checkEncoding(flags.encoding ?? 'utf-8'),
    skip: count('skip', flags.skip) ?? 0,
    table: tableOptionsOf(flags),
    tableFlags: Object.keys(TABLE_FLAGS).filter((name) => name in flags),
  };
}

function parseCommandLine(args: string[]): CommandLine {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    throw misuse((error as Error).message.split(/\.\s/)[0]);
  }
}

function connectionOf(flags: Flags, environment: NodeJS.ProcessEnv): Connection {
  const address = flags.url ?? (environment.PLEIAD_URL || DEFAULT_URL);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (
    url === undefined ||
    !/^https?:$/.test(url.protocol) ||
    url.search + url.hash !== '' ||
    url.pathname.includes('@')
  ) {
    throw misuse(`the node's URL must be like ${DEFAULT_URL}`);
  }
  if (flags.ca !== undefined && url.protocol !== 'https:') throw misuse('--ca needs a URL that begins with https://');
  const userInUrl = url.username === '' ? undefined : unescape(url.username + (url.password && `:${url.password}`));
  const { PLEIAD_USER, PLEIAD_PASSWORD, PLEIAD_API_KEY, PLEIAD_CA } = environment;
  const authorization =
    authorizationOf(flags.user, flags['api-key'], PLEIAD_PASSWORD) ??
    authorizationOf(userInUrl, undefined, PLEIAD_PASSWORD) ??
    authorizationOf(PLEIAD_USER, PLEIAD_API_KEY, PLEIAD_PASSWORD);
  return { url: new URL(url.origin + url.pathname), authorization, caPath: flags.ca ?? (PLEIAD_CA || undefined) };
}

function authorizationOf(user = '', apiKey = '', password = ''): string | undefined {
  if (user !== '' && apiKey !== '') throw misuse('give a user or an API key, not both');
  if (apiKey !== '') {
    const key = apiKey.trim();
    if (!/^[!-~]+$/.test(key)) throw misuse('the API key has characters that no key has');
    return `ApiKey ${key.includes(':') ? base64(key) : key}`;
  }
  if (user === '') return undefined;
  if (user.includes(':')) return `Basic ${base64(user)}`;
  if (password === '') throw misuse('the user has no password: set PLEIAD_PASSWORD');
  return `Basic ${base64(`${user}:${password}`)}`;
}

function tableOptionsOf(flags: Flags): TableOptions {
  const given = flags.delimiter ?? (flags.format === 'tsv' ? '\t' : undefined);
  const delimiter = given === '\\t' || given === 'tab' ? '\t' : given;
  if (delimiter !== undefined && !/^[^"\r\n]$/u.test(delimiter))
    throw misuse('--delimiter takes one character, or tab');
  const mark = flags['decimal-mark'];
  return {
    delimiter,
    hasQuotes: !flags['no-quotes'],
    headerLine: count('header-line', flags['header-line']),
    columns: flags.columns?.split(',').map((name) => name.trim()),
    types: new Map(flags.type?.map(splitType)),
    decimalMark: mark === undefined ? undefined : oneOf('decimal-mark', mark, ['.', ','] as const),
  };
}

function splitType(assignment: string): [string, ColumnType] {
  const equals = assignment.lastIndexOf('=');
  if (equals < 1) throw misuse('--type takes COLUMN=TYPE');
  return [assignment.slice(0, equals), oneOf('type', assignment.slice(equals + 1), COLUMN_TYPES)];
}

function checkEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw misuse(`the encoding [${name}] is not known`);
  }
}

function oneOf<Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === value);
  if (choice === undefined) throw misuse(`--${flag} takes one of [${choices.join(' ')}], not [${value}]`);
  return choice;
}

function count(flag: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (!/^\d{1,15}$/.test(value)) throw misuse(`--${flag} takes a whole number, not [${value}]`);
  return Number(value);
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

function misuse(problem: string): LoadError {
  return new LoadError(`${problem} (see pleiad load --help)`);
}
