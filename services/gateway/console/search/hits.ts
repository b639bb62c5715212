import { isObject, type Json } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { element } from '../page/dom.js';
import { jsonText } from '../page/json-text.js';
import type { Hit } from './exchange.js';
import { marked } from './highlights.js';

const FIELDS_MAX = 10;
const VALUE_LENGTH_MAX = 300;
/** Longer values get a line of their own. */
const SHORT_LENGTH_MAX = 60;

export function hitCard({ _index, _id, _score, _source = {}, highlight = {} }: Hit): HTMLElement {
  const score = _score === null ? undefined : ` · score ${_score.toFixed(2)}`;
  const whole = element('details', {}, element('summary', {}, `${_index} / ${_id}`, score));
  whole.addEventListener('toggle', () => whole.append(jsonText(stringify(_source, 2))), { once: true });

  const matches = new Map(Object.entries(highlight));
  const all = leavesOf(_source, '').map(([path, text]) => ({ path, text, fragments: fragmentsOf(matches, path) }));
  const shown = all.filter(({ fragments }, place) => fragments !== undefined || place < FIELDS_MAX);
  const fields = shown.map(({ path, text, fragments }) => {
    const value = fragments ? marked(fragments) : [shortened(text)];
    const look = text.length > SHORT_LENGTH_MAX ? 'long' : undefined;
    return element('div', { class: look }, element('dt', {}, path), element('dd', {}, ...value));
  });
  return element('article', { class: 'hit' }, element('dl', {}, ...fields), whole);
}

/** Each value that is no object, as text, by its dotted path. */
function leavesOf(value: Json | undefined, path: string): [string, string][] {
  if (!isObject(value)) return [[path, typeof value === 'string' ? value : stringify(value)]];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, path === '' ? key : `${path}.${key}`));
}

/** A match may be in a sub-field such as `title.english`, or in the objects of an array. */
function fragmentsOf(matches: ReadonlyMap<string, string[]>, path: string): string[] | undefined {
  return matches.get(path) ?? [...matches].find(([field]) => field.startsWith(`${path}.`))?.[1];
}

function shortened(text: string): string {
  return text.length > VALUE_LENGTH_MAX ? `${text.slice(0, VALUE_LENGTH_MAX)}…` : text;
}
