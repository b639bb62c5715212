import { bar } from '../page/bar.js';
import { element } from '../page/dom.js';
import { formatCount } from '../page/format.js';
import type { Bucket, SearchReply } from './exchange.js';
import { linkToChanged, linkWithout, type Question } from './question.js';

export function facetLists(question: Question, fields: readonly string[], reply: SearchReply): HTMLElement[] {
  return fields.flatMap((field, place) => {
    const buckets = reply.aggregations?.[`facet${place}`].buckets ?? [];
    // A field whose values never repeat narrows nothing down.
    if (!buckets.some((bucket) => bucket.doc_count > 1)) return [];
    const links = buckets.map((bucket) => valueLink(question, field, bucket, reply.hits.total.value));
    const title = element('h2', {}, field.replace(/\.keyword$/, ''));
    return element('section', { class: 'facet', 'aria-label': field }, title, ...links);
  });
}

function valueLink(question: Question, field: string, bucket: Bucket<string | number>, total: number): HTMLElement {
  const value = bucket.key_as_string ?? String(bucket.key);
  const chosen = question.filters.find((filter) => filter.field === field && filter.value === value);
  const href = chosen
    ? linkWithout(question, chosen)
    : linkToChanged(question, { filters: [...question.filters, { field, value }] });
  const parts = [element('span', {}, value), element('small', {}, formatCount(bucket.doc_count))];
  const attributes = { href, title: value, 'aria-current': `${chosen !== undefined}` };
  return element('a', attributes, ...parts, bar(bucket.doc_count / total));
}
