import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dateFormatOf, DEFAULT_DATE_FORMAT } from './date-format.js';
import { NAMED_FORMATS } from './formats/named.js';
import { timeZoneOf, UTC } from './time-zone.js';

const TIME_MS = Date.parse('2021-01-03T03:04:05.678Z');
const iso = (timeMs) => new Date(timeMs).toISOString();

describe('parsing', () => {
  it.each([
    [DEFAULT_DATE_FORMAT, '2020', '2020-01-01T00:00:00.000Z'],
    [DEFAULT_DATE_FORMAT, '0019-02', '0019-02-01T00:00:00.000Z'],
    [DEFAULT_DATE_FORMAT, '2020-02-29T01:02+01', '2020-02-29T00:02:00.000Z'],
    [DEFAULT_DATE_FORMAT, '2020-02-29T01:02:03,5-01:30', '2020-02-29T02:32:03.500Z'],
    [DEFAULT_DATE_FORMAT, '2020-02-29T01:02:03.123456789Z', '2020-02-29T01:02:03.123Z'],
    [DEFAULT_DATE_FORMAT, '2020-02-29T01:02:03Europe/Paris', '2020-02-29T00:02:03.000Z'],
    [DEFAULT_DATE_FORMAT, '1600000000', '1970-01-19T12:26:40.000Z'],
    ['date_optional_time', '2020-2-3T1:2:3', '2020-02-03T01:02:03.000Z'],
    ['epoch_second', '1.001', '1970-01-01T00:00:01.001Z'],
    ['date_time', '2020-1-2T3:4:5.6+01', '2020-01-02T02:04:05.600Z'],
    ['weekyear_week', '2020-W53', '2020-12-28T00:00:00.000Z'],
    ['yyyyMMddHHmmssSSS', '20210103030405678', '2021-01-03T03:04:05.678Z'],
    ['yyyy/MM/dd||d.M.yy', '3.1.21', '2021-01-03T00:00:00.000Z'],
    ['dd/MMM/yyyy:HH:mm:ss Z', '01/Jul/2020:10:00:00 -0700', '2020-07-01T17:00:00.000Z'],
    ['EEE, dd MMM yyyy HH:mm:ss z', 'Wed, 01 Jul 2020 10:00:00 GMT', '2020-07-01T10:00:00.000Z'],
    ['MMMM d, yyyy h:mm a', 'July 1, 2020 12:30 AM', '2020-07-01T00:30:00.000Z'],
  ])('%s reads %s', (format, text, expected) => {
    expect(iso(dateFormatOf(format).parse(text))).toBe(expected);
  });

  it.each([
    ...['', '2020-2-3', '2021-02-29', '2020-02-29T24:00', '2020-02-29 01:02:03', '2020-02-29T01:02:03+1'].map(
      (text) => [DEFAULT_DATE_FORMAT, text],
    ),
    ['strict_date', '2020-03'],
    ['yyyy-MM-dd', '2020-1-1'],
    ['yyyy-MM-dd', '2020-02-30'],
    ['yyyy-M-d', '2020-13-1'],
    ['yyyy-M-d', '+9999999999999999999-1-1'],
    ['EEE dd MMM yyyy', 'Mon 01 Sep 2020'],
  ])('%s refuses "%s"', (format, text) => {
    expect(() => dateFormatOf(format).parse(text)).toThrow(
      `failed to parse date field [${text}] with format [${format}]`,
    );
  });

  it.each([
    [DEFAULT_DATE_FORMAT, '2020-02', '2020-02-01T23:59:59.999Z'],
    [DEFAULT_DATE_FORMAT, '2020-02-03T04', '2020-02-03T04:59:59.999Z'],
    ['yyyy-MM-dd HH:mm', '2020-02-03 04:05', '2020-02-03T04:05:59.999Z'],
    ['year', '2021', '2021-01-01T23:59:59.999Z'],
    ['epoch_second', '1', '1970-01-01T00:00:01.999Z'],
  ])('%s rounds %s up', (format, text, expected) => {
    expect(iso(dateFormatOf(format).parse(text, UTC, true))).toBe(expected);
  });

  it('agrees with Date, on every path', () => {
    const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
    const formats = [DEFAULT_DATE_FORMAT, 'strict_date_time', "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'"].map(dateFormatOf);
    const agrees = (date) => {
      for (const format of formats) {
        expect(format.parse(date.toISOString())).toBe(date.getTime());
        expect(format.format(date.getTime())).toBe(date.toISOString());
      }
    };
    fc.assert(fc.property(dates, agrees), { seed: 1, numRuns: 500 });
  });
});

describe('printing', () => {
  it.each([
    [DEFAULT_DATE_FORMAT, 'America/New_York', '2021-01-02T22:04:05.678-05:00'],
    [DEFAULT_DATE_FORMAT, '+05:45', '2021-01-03T08:49:05.678+05:45'],
    ['epoch_second', 'UTC', '1609643045.678'],
    ['basic_date_time', 'UTC', '20210103T030405.678Z'],
    ['week_date', 'UTC', '2020-W53-7'],
    ['ordinal_date', 'UTC', '2021-003'],
    ['YYYY-ww', 'UTC', '2020-53'],
  ])('%s in %s', (format, zone, expected) => {
    expect(dateFormatOf(format).format(TIME_MS, timeZoneOf(zone))).toBe(expected);
  });

  it.each([...NAMED_FORMATS.keys()])('%s reads what it writes', (name) => {
    const format = dateFormatOf(name);
    const text = format.format(TIME_MS);
    expect(format.format(format.parse(text))).toBe(text);
  });
});

it.each(['yyyy-bb', "yyyy'", 'yyyy||', '{zone}'])('refuses the format %s', (format) => {
  expect(() => dateFormatOf(format)).toThrow(`Invalid format: [${format}]`);
});

it.each(['Mars/Olympus', '+19:00', 'utc'])('refuses the zone %s', (zone) => {
  expect(() => timeZoneOf(zone)).toThrow(`Unknown time-zone ID: ${zone}`);
});
