import type { Failure, ShardCounts } from '#proto/v1/common.js';
import { Action, type WriteItem, type WriteItemResult, WriteResult } from '#proto/v1/documents.js';
import { ByteWriter } from '#shared/engine/encoding/byte-writer.js';
import { escape, quote } from '#shared/json/quote.js';
import { renderFailure } from '../../dialect/failure.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';

/** About what an item takes in a reply. */
const ITEM_BYTES = 220;

const ACTION_NAMES: Record<Action, string> = {
  [Action.UNSPECIFIED]: '',
  [Action.INDEX]: 'index',
  [Action.CREATE]: 'create',
  [Action.UPDATE]: 'update',
  [Action.DELETE]: 'delete',
};

const RESULT_NAMES: Record<WriteResult, string> = {
  [WriteResult.UNSPECIFIED]: '',
  [WriteResult.CREATED]: 'created',
  [WriteResult.UPDATED]: 'updated',
  [WriteResult.DELETED]: 'deleted',
  [WriteResult.NOT_FOUND]: 'not_found',
  [WriteResult.NOOP]: 'noop',
};

/** A result's JSON, less its id and sequence number: all that differs between most items of a bulk. */
interface Frame {
  readonly beforeId: string;
  readonly beforeSeqNo: string;
  readonly rest: string;
}

export function statusOf({ result }: WriteItemResult): number {
  if (result === WriteResult.CREATED) return 201;
  return result === WriteResult.NOT_FOUND ? 404 : 200;
}

export function encodeWriteResult(result: WriteItemResult): string {
  const { beforeId, beforeSeqNo, rest } = frameOf(result, '{', '}');
  return beforeId + quote(result.id) + beforeSeqNo + result.seqNo + rest;
}

/** As bytes, since a string of so many pieces would be walked three times on its way to the socket. */
export function encodeBulkReply(
  tookMs: number,
  items: readonly WriteItem[],
  results: readonly WriteItemResult[],
): Buffer {
  const out = new ByteWriter(ITEM_BYTES * (1 + results.length));
  out.text(`{"errors":${results.some(({ failure }) => failure !== undefined)},"took":${tookMs},"items":[`);
  for (let slot = 0; slot < results.length;) {
    const { action } = items[slot];
    const first = results[slot];
    let end = slot + 1;
    while (end < results.length && items[end].action === action && shareFrame(first, results[end])) end++;
    if (slot > 0) out.text(',');
    if (first.failure === undefined) writeAlike(out, ACTION_NAMES[action], results.slice(slot, end));
    else out.text(encodeFailure(ACTION_NAMES[action], first, first.failure));
    slot = end;
  }
  out.text(']}');
  return out.view();
}

function encodeFailure(action: string, { index, id }: WriteItemResult, failure: Failure): string {
  return JSON.stringify({
    [action]: { _index: index, _id: id || null, status: failure.status, error: renderFailure(failure) },
  });
}

/** For results that share a frame. */
function writeAlike(out: ByteWriter, action: string, results: readonly WriteItemResult[]): void {
  const frame = frameOf(results[0], `{"${action}":{`, `,"status":${statusOf(results[0])}}}`);
  const beforeSeqNo = Buffer.from(`"${frame.beforeSeqNo}`);
  const between = Buffer.from(results.length > 1 ? `${frame.rest},${frame.beforeId}"` : '');
  out.text(`${frame.beforeId}"`);
  for (let i = 0; i < results.length; i++) {
    const { id, seqNo } = results[i];
    if (i > 0) out.range(between, 0, between.length);
    out.text(escape(id));
    out.range(beforeSeqNo, 0, beforeSeqNo.length);
    out.decimal(seqNo);
  }
  out.text(frame.rest);
}

function frameOf(result: WriteItemResult, opening: string, closing: string): Frame {
  const { index, version, seqNo, primaryTerm, source } = result;
  const forced = result.forcedRefresh ? ',"forced_refresh":true' : '';
  const shards = JSON.stringify(renderShardCounts(result.shards));
  const get =
    source === undefined
      ? ''
      : `,"get":{"_seq_no":${seqNo},"_primary_term":${primaryTerm},"found":true,"_source":${source.toString()}}`;
  return {
    beforeId: `${opening}"_index":${JSON.stringify(index)},"_id":`,
    beforeSeqNo: `,"_version":${version},"result":"${RESULT_NAMES[result.result]}"${forced},"_shards":${shards},"_seq_no":`,
    rest: `,"_primary_term":${primaryTerm}${get}${closing}`,
  };
}

function shareFrame(a: WriteItemResult, b: WriteItemResult): boolean {
  return (
    a.failure === undefined &&
    b.failure === undefined &&
    a.index === b.index &&
    a.version === b.version &&
    a.result === b.result &&
    a.primaryTerm === b.primaryTerm &&
    a.forcedRefresh === b.forcedRefresh &&
    a.source === b.source &&
    haveSameCounts(a.shards, b.shards)
  );
}

function haveSameCounts(a: ShardCounts | undefined, b: ShardCounts | undefined): boolean {
  if (a === b) return true;
  return a?.failed === 0 && b?.failed === 0 && a.total === b.total && a.successful === b.successful;
}
