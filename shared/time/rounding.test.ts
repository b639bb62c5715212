import { describe, expect, it } from 'vitest';
import { HOUR_MS, MINUTE_MS } from './calendar.js';
import { calendarRounding, calendarUnitOf, fixedRounding } from './rounding.js';

const minute = (timeMs) => new Date(timeMs).toISOString().slice(0, 16);

it('knows the calendar intervals', () => {
  expect(['1M', '1m', 'week', '2d', 'constructor'].map(calendarUnitOf)).toEqual([
    'month',
    'minute',
    'week',
    undefined,
    undefined,
  ]);
});

it.each([
  ['a quarter', calendarRounding('quarter'), '2020-05-05T10:00', '2020-04-01T00:00', '2020-07-01T00:00'],
  ['a week before 1970', calendarRounding('week'), '1969-12-31T10:00', '1969-12-29T00:00', '1970-01-05T00:00'],
  [
    'a shifted day',
    calendarRounding('day', undefined, 6 * HOUR_MS),
    '2020-05-05T05:00',
    '2020-05-04T06:00',
    '2020-05-05T06:00',
  ],
  ['a day of 23 hours', calendarRounding('day', 'CET'), '2016-03-27T12:00', '2016-03-26T23:00', '2016-03-27T22:00'],
  [
    'a day without midnight',
    calendarRounding('day', 'America/Sao_Paulo'),
    '2018-11-04T12:00',
    '2018-11-04T03:00',
    '2018-11-05T02:00',
  ],
  [
    'the day before a skipped one',
    calendarRounding('day', 'Pacific/Apia'),
    '2011-12-30T09:00',
    '2011-12-29T10:00',
    '2011-12-30T10:00',
  ],
  [
    'an hour that comes twice',
    calendarRounding('hour', 'CET'),
    '2020-10-25T00:30',
    '2020-10-25T00:00',
    '2020-10-25T01:00',
  ],
  [
    '12 hours that last 11',
    fixedRounding(12 * HOUR_MS, 'CET'),
    '2016-03-27T03:00',
    '2016-03-26T23:00',
    '2016-03-27T10:00',
  ],
  ['90 minutes', fixedRounding(90 * MINUTE_MS, '+05:45'), '2020-01-01T00:00', '2019-12-31T22:45', '2020-01-01T00:15'],
])('bounds %s', (_, rounding, time, start, next) => {
  const timeMs = Date.parse(`${time}Z`);
  expect([minute(rounding.round(timeMs)), minute(rounding.next(timeMs))]).toEqual([start, next]);
});

describe.each([
  ['Europe/Berlin', '2020-03-29T01:00Z'],
  ['Europe/Berlin', '2020-10-25T01:00Z'],
  ['Australia/Lord_Howe', '2020-04-04T15:00Z'],
  ['Australia/Lord_Howe', '2020-10-03T15:30Z'],
  ['America/Sao_Paulo', '2019-02-17T02:00Z'],
  ['America/Havana', '2020-11-01T05:00Z'],
  ['America/St_Johns', '2006-10-29T02:31Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
])('when the clocks of %s change at %s', (zone, change) => {
  const roundings = [
    ...['hour', 'day', 'week', 'month'].map((unit) => [unit, calendarRounding(unit, zone)]),
    ...[20, 45, 90, 720, 1440, 43_200].map((minutes) => [`${minutes}m`, fixedRounding(minutes * MINUTE_MS, zone)]),
  ];

  it.each(roundings)('buckets of %s leave no gap and do not overlap', (_, { round, next }) => {
    for (let step = -20; step <= 20; step++) {
      const timeMs = Date.parse(change) + step * 17 * MINUTE_MS;
      const [start, end] = [round(timeMs), next(timeMs)];
      expect(start <= timeMs && timeMs < end).toBe(true);
      expect([round(start), round(end - 1), round(end)]).toEqual([start, start, end]);
    }
  });
});
