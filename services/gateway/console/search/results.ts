import { element } from '../page/dom.js';
import { counted, formatCount, formatInstant } from '../page/format.js';
import { emptyNotice, failureNotice } from '../page/notices.js';
import { linkTo } from '../page/place.js';
import { ask } from '../page/rest.js';
import { PAGE_SIZE, searchBody, type SearchReply } from './exchange.js';
import { facetLists } from './facets.js';
import { findFields } from './fields.js';
import { histogram } from './histogram.js';
import { hitCard } from './hits.js';
import { linkToChanged, linkWithout, type Question } from './question.js';

export async function results(asked: Question, signal: AbortSignal): Promise<HTMLElement[]> {
  const index = asked.index || '*';
  const { facets, times } = await findFields(index, signal);
  const question = { ...asked, timeField: asked.timeField ?? times.at(0) };
  const [path, body] = [`/${encodeURIComponent(index)}/_search`, searchBody(question, facets)];
  const reply = await ask<SearchReply>(path, signal, body);

  // Without the highlighter, whose markers mean nothing elsewhere.
  const request = `POST ${path}\n${JSON.stringify({ ...body, highlight: undefined }, undefined, 2)}`;
  const heading = [summary(question, reply, request), ...shardFailure(reply)];
  if (reply.hits.total.value === 0) return [...heading, emptyNotice('No document matches.')];

  const timeline = reply.aggregations?.timeline;
  const found = element(
    'div',
    { class: 'found' },
    timeline?.buckets.length ? histogram(question, times, timeline) : undefined,
    element('div', { class: 'panel hits' }, ...reply.hits.hits.map(hitCard)),
    pager(question, reply.hits.total.value),
  );
  const narrowing = element('aside', {}, ...facetLists(question, facets, reply));
  return [...heading, element('div', { class: 'results' }, narrowing, found)];
}

function summary(question: Question, { hits, took }: SearchReply, request: string): HTMLElement {
  const { filters, period } = question;
  const chip = (text: string, href: string): HTMLElement =>
    element('a', { class: 'chip', href, title: 'Remove' }, text);
  return element(
    'div',
    { class: 'summary' },
    element('span', { role: 'status' }, element('b', {}, counted(hits.total.value, 'document')), ` in ${took} ms`),
    ...filters.map((filter) => chip(`${filter.field}: ${filter.value}`, linkWithout(question, filter))),
    period && chip(period.map(formatInstant).join(' to '), linkToChanged(question, { period: undefined })),
    element('a', { class: 'last', href: linkTo('requests', { text: request }) }, 'Edit as a request'),
  );
}

function shardFailure({ _shards: { failed, failures } }: SearchReply): HTMLElement[] {
  return failed === 0 ? [] : [failureNotice(`${counted(failed, 'shard')} failed: ${failures?.at(0)?.reason.reason}`)];
}

function pager(question: Question, total: number): HTMLElement {
  const { page } = question;
  const end = Math.min((page + 1) * PAGE_SIZE, total);
  const turn = (text: string, to: number): HTMLElement =>
    element('a', { href: linkToChanged(question, { page: to }) }, text);
  return element(
    'div',
    { class: 'pager' },
    page > 0 ? turn('Previous', page - 1) : undefined,
    element('small', {}, `${formatCount(page * PAGE_SIZE + 1)} to ${formatCount(end)}`),
    end < total ? turn('Next', page + 1) : undefined,
  );
}
