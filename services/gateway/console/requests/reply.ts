import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { element } from '../page/dom.js';
import { jsonText, plainText } from '../page/json-text.js';
import { type RestCall, send } from '../page/rest.js';
import { forBrowser } from './script.js';

/** Sends the request, and shows what came back. */
export async function replyTo(call: RestCall, signal: AbortSignal): Promise<HTMLElement[]> {
  const startMs = performance.now();
  const response = await send(forBrowser(call), signal);
  const text = await response.text();
  const tookMs = Math.round(performance.now() - startMs);

  const outcome = `${response.status} ${response.statusText}`;
  const status = element('span', { class: `health ${response.ok ? 'green' : 'red'}`, role: 'status' }, outcome);
  const asked = element('small', {}, `${call.method} ${call.path} · ${tookMs} ms`);
  const warning = response.headers.get('Warning');
  const isJson = text !== '' && response.headers.get('Content-Type')?.includes('json');
  return [
    element('div', { class: 'heading' }, status, asked),
    ...(warning === null ? [] : [element('p', { class: 'yellow' }, warning)]),
    isJson ? jsonText(stringify(parseExact(text), 2)) : plainText(text),
  ];
}
