import { illegalArgument } from '../errors/common.js';
import { scalarSetting, type Setting } from './setting.js';
import { parseBytes } from './units.js';

/** A size in bytes, given the size that a percentage refers to. */
export type Share = (wholeBytes: number) => number;

function shareSetting(key: string, fallback: string): Setting<Share> {
  return scalarSetting(key, fallback, (text) => {
    const percent = /^(\d+(?:\.\d+)?)%$/.exec(text.trim())?.[1];
    if (percent !== undefined && Number(percent) <= 100) return (whole) => Math.floor((whole * Number(percent)) / 100);
    const bytes = percent === undefined ? parseBytes(text, key) : -1;
    if (bytes < 0) throw illegalArgument(`setting [${key}] takes a size, or a percentage up to 100%, not [${text}]`);
    return () => bytes;
  });
}

/** Node settings. The first is a share of what the process is allowed, and the others are shares of the first. */
export const memorySettings = {
  total: shareSetting('node.memory.size', '100%'),
  pageCache: shareSetting('indices.page_cache.size', '12%'),
  indexBuffer: shareSetting('indices.memory.index_buffer_size', '4%'),
  requestCache: shareSetting('indices.requests.cache.size', '1%'),
  fielddata: shareSetting('indices.breaker.fielddata.limit', '5%'),
  requests: shareSetting('network.breaker.inflight_requests.limit', '10%'),
  writes: shareSetting('indexing_pressure.memory.limit', '10%'),
};
