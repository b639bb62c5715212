// A remote cluster's search reply. Its sources are cut out as bytes and never parsed, so nothing in them can change.
import type { PleiadError } from '#shared/errors/error.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { isObject, type Json } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Found, Page } from '../job.js';

type Blame = (what: string) => PleiadError;

const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from('"\\{}[]');
/** Within the reply, its `hits`, their list, and a hit. */
const HIT_DEPTH = 4;
const SOURCE_KEY = '"_source"';
const QUOTED_CHARS_MAX = 2048;

export function parsePage(bytes: Buffer, blame: Blame): Page {
  const unreadable: Blame = (why) => blame(`gave no search reply: ${why}`);
  const { rest, sources } = cutSources(bytes);
  let json: Json;
  try {
    json = parseJson(rest);
  } catch {
    throw unreadable('it is not JSON');
  }
  const reply = new ObjectReader('reply', json, unreadable);
  const shards = new ObjectReader('_shards', reply.value('_shards'), unreadable);
  const answered = shards.integer('successful') ?? 0;
  if (shards.integer('failed') || answered + (shards.integer('skipped') ?? 0) < (shards.integer('total') ?? 0)) {
    throw blame(`could not read all its shards: ${stringify(shards.list('failures')).slice(0, QUOTED_CHARS_MAX)}`);
  }
  const hits = new ObjectReader('hits', reply.value('hits'), unreadable);
  const total = hits.value('total');
  return {
    scrollId: reply.string('_scroll_id'),
    total: Math.trunc(Number(isObject(total) ? total.value : total)) || 0,
    timedOut: reply.boolean('timed_out') ?? false,
    documents: hits.list('hits').map((hit) => readHit(new ObjectReader('hit', hit, unreadable), sources, blame)),
  };
}

function readHit(hit: ObjectReader, sources: readonly Buffer[], blame: Blame): Found {
  const id = hit.string('_id') ?? hit.missing('_id');
  const version = hit.integer('_version');
  if (version !== undefined && !Number.isSafeInteger(version)) {
    throw blame(`gave [${id}] a version above the largest supported, [${Number.MAX_SAFE_INTEGER}]`);
  }
  const place = hit.integer('_source');
  const source = place === undefined ? undefined : sources[place];
  return { index: hit.string('_index') ?? hit.missing('_index'), id, routing: hit.string('_routing'), version, source };
}

/** `rest` is the reply with each hit's source replaced by its place in `sources`. */
function cutSources(bytes: Buffer): { rest: string; sources: Buffer[] } {
  const sources: Buffer[] = [];
  let rest = '';
  let copied = 0;
  let depth = 0;
  let isAfterKey = false;
  let sourceStart = -1;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      const start = at;
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
      if (depth === HIT_DEPTH)
        isAfterKey = at + 1 - start === SOURCE_KEY.length && bytes.toString('latin1', start, at + 1) === SOURCE_KEY;
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (depth++ === HIT_DEPTH && isAfterKey) sourceStart = at;
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === HIT_DEPTH && sourceStart >= 0) {
      rest += bytes.toString('utf8', copied, sourceStart) + sources.length;
      copied = at + 1;
      sources.push(bytes.subarray(sourceStart, copied));
      sourceStart = -1;
    }
  }
  return { rest: rest + bytes.toString('utf8', copied), sources };
}
