import type { ShardCounts } from '#proto/v1/common.js';
import { Action, type WriteItem, type WriteItemResult, WriteResult } from '#proto/v1/documents.js';
import { renderFailure } from '../../dialect/failure.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';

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
  return fill(frameOf(result, '{', '}'), result);
}

export function encodeBulkReply(
  tookMs: number,
  items: readonly WriteItem[],
  results: readonly WriteItemResult[],
): string {
  let encoded = '';
  let hasErrors = false;
  let frame: Frame | undefined;
  for (let slot = 0; slot < results.length; slot++) {
    const { action } = items[slot];
    const result = results[slot];
    if (slot > 0) encoded += ',';
    if (result.failure !== undefined) {
      const { index, id, failure } = result;
      const json = { _index: index, _id: id || null, status: failure.status, error: renderFailure(failure) };
      encoded += `{"${ACTION_NAMES[action]}":${JSON.stringify(json)}}`;
      hasErrors = true;
      frame = undefined;
      continue;
    }
    if (frame === undefined || action !== items[slot - 1].action || !shareFrame(result, results[slot - 1])) {
      frame = frameOf(result, `{"${ACTION_NAMES[action]}":{`, `,"status":${statusOf(result)}}}`);
    }
    encoded += fill(frame, result);
  }
  return `{"errors":${hasErrors},"took":${tookMs},"items":[${encoded}]}`;
}

function fill(frame: Frame, { id, seqNo }: WriteItemResult): string {
  return frame.beforeId + JSON.stringify(id) + frame.beforeSeqNo + seqNo + frame.rest;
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
