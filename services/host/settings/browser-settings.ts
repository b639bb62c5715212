import { illegalArgument } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import { booleanSetting, integerSetting, listSetting, type Setting } from '#shared/settings/setting.js';

const ORIGIN = /^[a-z][a-z\d+.-]*:\/\/[^/\s*]+$/;
const TOKEN = /^[\w*-]+$/;

/** `*`, a list of origins, or a `/pattern/` that must match all of one. */
function originsSetting(key: string): Setting<(origin: string) => boolean> {
  const list = listSetting(key);
  return {
    ...list,
    parse(value) {
      const [, source] = /^\/(.*)\/$/.exec(String(value)) ?? [];
      if (source !== undefined) return wholeMatcher(key, source);
      const origins = list.parse(value).map((origin) => origin.toLowerCase());
      const odd = origins.find((origin) => origin !== '*' && !ORIGIN.test(origin));
      if (odd === undefined) return (origin) => origins.includes('*') || origins.includes(origin);
      throw illegalArgument(`setting [${key}] takes [*], [/pattern/] or [scheme://host:port], not [${odd}]`);
    },
  };
}

function wholeMatcher(key: string, source: string): (text: string) => boolean {
  try {
    const pattern = new RegExp(`^(?:${source})$`);
    return (text) => pattern.test(text);
  } catch (error) {
    throw illegalArgument(`setting [${key}] has a bad pattern: ${asPleiadError(error).message}`);
  }
}

/** Names of methods or of headers, which go into a header themselves. */
function namesSetting(key: string, fallback: string): Setting<string[]> {
  const list = listSetting(key, fallback.split(' '));
  return {
    ...list,
    parse(value) {
      const odd = list.parse(value).find((name) => !TOKEN.test(name));
      if (odd !== undefined) throw illegalArgument(`setting [${key}] takes a list of names, and [${odd}] is none`);
      return list.parse(value);
    },
  };
}

export const browserSettings = {
  allowedHosts: listSetting('http.allowed_hosts'),
  isCorsEnabled: booleanSetting('http.cors.enabled', false),
  origins: originsSetting('http.cors.allow-origin'),
  methods: namesSetting('http.cors.allow-methods', 'OPTIONS HEAD GET POST PUT DELETE'),
  headers: namesSetting(
    'http.cors.allow-headers',
    'X-Requested-With Content-Type Content-Length Authorization Accept User-Agent X-Elastic-Client-Meta',
  ),
  exposedHeaders: namesSetting('http.cors.expose-headers', 'X-Elastic-Product'),
  allowsCredentials: booleanSetting('http.cors.allow-credentials', false),
  maxAgeSeconds: integerSetting('http.cors.max-age', 1_728_000, 0),
};
