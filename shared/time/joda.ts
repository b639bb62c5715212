// js-joda and its zone table take tens of milliseconds and megabytes to load, and most indices never need them.
import { createRequire } from 'node:module';

export type Joda = typeof import('@js-joda/core');

const require = createRequire(import.meta.url);

export function loadJoda(): Joda {
  return require('@js-joda/core') as Joda;
}

export function loadJodaWithZones(): Joda {
  require('@js-joda/timezone');
  return loadJoda();
}

/** The locale that names months and days. Loading it teaches js-joda the pattern letters for text. */
export function loadEnglish(): unknown {
  loadJodaWithZones();
  require('@js-joda/locale_en-us');
  return (require('@js-joda/locale') as { Locale: { US: unknown } }).Locale.US;
}
