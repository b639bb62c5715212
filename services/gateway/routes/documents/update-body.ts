import type { SourceFilter } from '#proto/v1/common.js';
import { VersionType, type WriteItem } from '#proto/v1/documents.js';
import { parseSourceFilter } from '#shared/engine/search/source-filter.js';
import { PleiadError } from '#shared/errors/error.js';
import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { decodeObject, NO_BYTES } from '../../http/body.js';
import { parseInteger } from '../../http/params.js';

/** `item`, completed by the body of an update. The body's `_source` overrides `returnSource`. */
export function withUpdateBody(item: WriteItem, body: Buffer, returnSource: SourceFilter | undefined): WriteItem {
  const reader = new ObjectReader('UpdateRequest', decodeObject(body, parseExact) ?? {}, unparsable);
  const script = reader.value('script');
  const sourceOption = reader.value('_source');
  const filter = sourceOption === undefined ? returnSource : parseSourceFilter(sourceOption);
  const completed: WriteItem = {
    ...item,
    source: encode(reader.object('doc')) ?? NO_BYTES,
    condition: readCondition(reader, item),
    update: {
      upsert: encode(reader.object('upsert')),
      docAsUpsert: reader.boolean('doc_as_upsert') ?? false,
      script: script === undefined ? undefined : stringify(script),
      scriptedUpsert: reader.boolean('scripted_upsert'),
      detectNoop: reader.boolean('detect_noop'),
      returnSource: filter?.disabled ? undefined : filter,
    },
  };
  reader.finish();
  return completed;
}

function readCondition(reader: ObjectReader, { condition }: WriteItem): WriteItem['condition'] {
  const [ifSeqNo, ifPrimaryTerm] = ['if_seq_no', 'if_primary_term'].map((key) => {
    const text = reader.string(key);
    return text === undefined ? undefined : parseInteger(text, key);
  });
  if (ifSeqNo === undefined && ifPrimaryTerm === undefined) return condition;
  return { versionType: VersionType.UNSPECIFIED, ...condition, ifSeqNo, ifPrimaryTerm };
}

function encode(document: JsonObject | undefined): Buffer | undefined {
  return document && Buffer.from(stringify(document));
}

function unparsable(reason: string): PleiadError {
  return new PleiadError(400, 'x_content_parse_exception', reason);
}
