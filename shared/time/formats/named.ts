import { epochMillis, epochSeconds } from './epoch.js';
import { IsoNotation } from './iso.js';
import type { Notation } from './notation.js';
import { templateNotation } from './pattern.js';

/** These have no strict twin. */
const BASIC_TEMPLATES = {
  basic_date: 'uuuuMMdd',
  basic_date_time: "uuuuMMdd'T'HHmmss{fraction}{zone}",
  basic_date_time_no_millis: "uuuuMMdd'T'HHmmss{zone}",
  basic_ordinal_date: 'uuuuDDD',
  basic_ordinal_date_time: "uuuuDDD'T'HHmmss{fraction}{zone}",
  basic_ordinal_date_time_no_millis: "uuuuDDD'T'HHmmss{zone}",
  basic_time: 'HHmmss{fraction}{zone}',
  basic_time_no_millis: 'HHmmss{zone}',
  basic_t_time: "'T'HHmmss{fraction}{zone}",
  basic_t_time_no_millis: "'T'HHmmss{zone}",
};

/** Each also goes by `strict_` and its name, and then wants every leading zero. */
const TEMPLATES = {
  basic_week_date: "YYYY'W'wwe",
  basic_week_date_time: "YYYY'W'wwe'T'HHmmss{fraction}{zone}",
  basic_week_date_time_no_millis: "YYYY'W'wwe'T'HHmmss{zone}",
  date: 'uuuu-MM-dd',
  date_hour: "uuuu-MM-dd'T'HH",
  date_hour_minute: "uuuu-MM-dd'T'HH:mm",
  date_hour_minute_second: "uuuu-MM-dd'T'HH:mm:ss",
  date_hour_minute_second_fraction: "uuuu-MM-dd'T'HH:mm:ss{fraction}",
  date_hour_minute_second_millis: "uuuu-MM-dd'T'HH:mm:ss{fraction}",
  date_time: "uuuu-MM-dd'T'HH:mm[:ss[{fraction}]]{zone}",
  date_time_no_millis: "uuuu-MM-dd'T'HH:mm:ss{zone}",
  hour: 'HH',
  hour_minute: 'HH:mm',
  hour_minute_second: 'HH:mm:ss',
  hour_minute_second_fraction: 'HH:mm:ss{fraction}',
  hour_minute_second_millis: 'HH:mm:ss{fraction}',
  ordinal_date: 'uuuu-DDD',
  ordinal_date_time: "uuuu-DDD'T'HH:mm:ss[{fraction}]{zone}",
  ordinal_date_time_no_millis: "uuuu-DDD'T'HH:mm:ss{zone}",
  time: 'HH:mm:ss{fraction}{zone}',
  time_no_millis: 'HH:mm:ss{zone}',
  t_time: "'T'HH:mm:ss{fraction}{zone}",
  t_time_no_millis: "'T'HH:mm:ss{zone}",
  week_date: "YYYY-'W'ww-e",
  week_date_time: "YYYY-'W'ww-e'T'HH:mm:ss{fraction}{zone}",
  week_date_time_no_millis: "YYYY-'W'ww-e'T'HH:mm:ss{zone}",
  weekyear: 'YYYY',
  weekyear_week: "YYYY-'W'ww",
  weekyear_week_day: "YYYY-'W'ww-e",
  year: 'uuuu',
  year_month: 'uuuu-MM',
  year_month_day: 'uuuu-MM-dd',
};

/** The formats that Elasticsearch knows by name. Each is made when it is first used. */
export const NAMED_FORMATS = new Map<string, () => Notation>([
  ['epoch_millis', () => epochMillis],
  ['epoch_second', () => epochSeconds],
  ['date_optional_time', () => new IsoNotation(false)],
  ['dateOptionalTime', () => new IsoNotation(false)],
  ['strict_date_optional_time', () => new IsoNotation(true)],
  ['strict_date_optional_time_nanos', () => new IsoNotation(true, true)],
  ['iso8601', () => new IsoNotation(true)],
]);

for (const [name, template] of Object.entries(BASIC_TEMPLATES)) {
  NAMED_FORMATS.set(name, () => templateNotation(template, true));
}
for (const [name, template] of Object.entries(TEMPLATES)) {
  // Without separators, only the width of a number shows where it ends.
  NAMED_FORMATS.set(name, () => templateNotation(template, name.startsWith('basic_')));
  NAMED_FORMATS.set(`strict_${name}`, () => templateNotation(template, true));
}
