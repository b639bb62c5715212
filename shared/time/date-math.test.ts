import { expect, it } from 'vitest';
import { dateFormatOf, DEFAULT_DATE_FORMAT } from './date-format.js';
import { parseDateMath } from './date-math.js';
import { timeZoneOf } from './time-zone.js';

function evaluate(text, zone, roundUp) {
  const context = { format: dateFormatOf(DEFAULT_DATE_FORMAT), nowMs: Date.parse('2020-05-05T10:20:30Z') };
  return new Date(parseDateMath(text, { ...context, zone: timeZoneOf(zone), roundUp })).toISOString();
}

it.each([
  ['now', 'UTC', '2020-05-05T10:20:30.000Z', '2020-05-05T10:20:30.000Z'],
  ['now-1h/d', 'UTC', '2020-05-05T00:00:00.000Z', '2020-05-05T23:59:59.999Z'],
  ['now/w', '-03:30', '2020-05-04T03:30:00.000Z', '2020-05-11T03:29:59.999Z'],
  ['2020-01-31||+1M', 'UTC', '2020-02-29T00:00:00.000Z', '2020-02-29T00:00:00.000Z'],
  ['2020-05-05||-2y/y', 'UTC', '2018-01-01T00:00:00.000Z', '2018-12-31T23:59:59.999Z'],
  ['2020-10-25||/d', 'Europe/Berlin', '2020-10-24T22:00:00.000Z', '2020-10-25T22:59:59.999Z'],
  ['2020-10-25T01:30Z||/h', 'Europe/Berlin', '2020-10-25T01:00:00.000Z', '2020-10-25T01:59:59.999Z'],
  ['2020-03-28T02:30||+1d', 'Europe/Berlin', '2020-03-29T01:30:00.000Z', '2020-03-29T01:30:00.000Z'],
])('%s in %s', (text, zone, down, up) => {
  expect([evaluate(text, zone, false), evaluate(text, zone, true)]).toEqual([down, up]);
});

it.each([
  ['now+1', 'truncated date math [+1]'],
  ['now*1d', 'operator not supported'],
  ['now+1q', 'unit [q] not supported'],
  ['now/2d', 'single unit types'],
  ['now+99999999999y', 'out of range'],
  ['yesterday', 'failed to parse date field [yesterday]'],
])('refuses %s', (text, reason) => {
  const refusal = { type: 'parse_exception', message: expect.stringContaining(reason) };
  expect(() => evaluate(text, 'Europe/Berlin', false)).toThrow(expect.objectContaining(refusal));
});
