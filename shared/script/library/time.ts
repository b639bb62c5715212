// java.time, on js-joda. A script reaches only the members that ./time-classes.ts lists.
import { once } from '#shared/runtime/once.js';
import { SECOND_MS } from '#shared/time/calendar.js';
import { dateFormatOf } from '#shared/time/date-format.js';
import { type Joda, loadEnglish, loadJoda } from '#shared/time/joda.js';
import { fixedZone } from '#shared/time/time-zone.js';
import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asDouble, cannotCast } from '../values/casts.js';
import { JavaType } from '../values/java-type.js';
import { charged } from '../values/text.js';
import { isNumber, type Lambda, Long, Native, type Value } from '../values/value.js';
import type { Classes, Statics } from './statics.js';
import { LONG_RESULTS, TIME_MEMBERS } from './time-classes.js';

/** About what a call of js-joda costs. */
const STEPS_PER_CALL = 500;
const BYTES_PER_CALL = 128;
const TEXT_CHARS_MAX = 1000;

type JodaObject = Record<string, unknown>;

export class Temporal extends Native {
  constructor(
    private readonly className: string,
    readonly inner: () => JodaObject,
  ) {
    super();
  }

  get type(): JavaType {
    return typeOf(this.className);
  }

  override text(): string {
    return String(this.inner());
  }

  override equals(other: Value): boolean {
    return other instanceof Temporal && other.className === this.className && other.text() === this.text();
  }
}

/** A point in time. Most scripts want only its milliseconds, and those never load js-joda. */
export class Moment extends Temporal {
  constructor(
    className: 'Instant' | 'ZonedDateTime',
    private readonly timeMs: number,
    inner: () => JodaObject,
  ) {
    super(className, inner);
  }

  override epochMs(): number {
    return this.timeMs;
  }

  override json(): string {
    const moment = this.inner() as unknown as { offset?(): { totalSeconds(): number } };
    const zone = fixedZone((moment.offset?.().totalSeconds() ?? 0) * SECOND_MS);
    return dateFormatOf('strict_date_optional_time').format(this.timeMs, zone);
  }
}

/** The value of a date field. */
class DocumentDate extends Moment {
  override json(): string {
    return this.text();
  }

  override text(): string {
    return dateFormatOf('strict_date_optional_time').format(this.epochMs());
  }
}

const joda = once((): Joda => {
  loadEnglish();
  return loadJoda();
});

export function instantAt(timeMs: number): Moment {
  return new Moment('Instant', timeMs, () => joda().Instant.ofEpochMilli(timeMs) as unknown as JodaObject);
}

export function dateAt(timeMs: number, nanoOfMilli = 0): Moment {
  const inner = (): unknown => joda().Instant.ofEpochMilli(timeMs).plusNanos(nanoOfMilli).atZone(joda().ZoneOffset.UTC);
  return new DocumentDate('ZonedDateTime', timeMs, inner as () => JodaObject);
}

function toJoda(value: Value): unknown {
  if (value instanceof Temporal) return value.inner();
  if (isNumber(value)) return asDouble(value);
  if (typeof value === 'string' && value.length <= TEXT_CHARS_MAX) return value;
  throw cannotCast(value, 'Temporal');
}

function fromJoda(result: unknown, isLong: boolean): Value {
  if (typeof result === 'number') return isLong ? new Long(result) : result;
  if (typeof result === 'string') return charged(result);
  if (typeof result === 'boolean') return result;
  const library = joda();
  const inner = (): JodaObject => result as JodaObject;
  if (result instanceof library.Instant) return new Moment('Instant', result.toEpochMilli(), inner);
  if (result instanceof library.ZonedDateTime)
    return new Moment('ZonedDateTime', result.toInstant().toEpochMilli(), inner);
  if (result instanceof library.DateTimeFormatter)
    return new Temporal(
      'DateTimeFormatter',
      once(() => inEnglish(inner())),
    );
  const className = Object.keys(TIME_MEMBERS).find(
    (name) => result instanceof (classOf(name) as unknown as new () => unknown),
  );
  return className === undefined ? null : new Temporal(className, inner);
}

function inEnglish(formatter: JodaObject): JodaObject {
  return (formatter.withLocale as (locale: unknown) => JodaObject)(loadEnglish());
}

function classOf(name: string): JodaObject {
  return (joda() as unknown as Record<string, JodaObject>)[name];
}

/** `name` comes from the lists, never from a script. */
function call(owner: () => JodaObject, name: string, args: Value[], isLong = false): Value {
  meter.allocate(BYTES_PER_CALL);
  meter.step(STEPS_PER_CALL);
  const given = args.map(toJoda);
  try {
    const self = owner();
    return fromJoda((self[name] as (...args: unknown[]) => unknown).apply(self, given), isLong);
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw new Thrown(error.name === 'DateTimeParseException' ? error.name : 'DateTimeException', error.message);
  }
}

function signaturesOf(list = ''): [name: string, arity: number][] {
  return list
    .split(/\s+/)
    .filter(Boolean)
    .flatMap((entry) => {
      const [name, arities = '0'] = entry.split('/');
      return [...arities].map((arity): [string, number] => [name, Number(arity)]);
    });
}

const types = new Map<string, JavaType>();

function typeOf(className: string): JavaType {
  const known = types.get(className);
  if (known !== undefined) return known;
  const { methods, alsoIs = [] } = TIME_MEMBERS[className];
  const type = new JavaType([className, ...alsoIs]);
  for (const [name, arity] of signaturesOf(methods)) {
    // js-joda spells `getYear()` as `year()`.
    const own = arity === 0 ? name.replace(/^get(.)/, (_, first: string) => first.toLowerCase()) : name;
    const isLong = LONG_RESULTS.test(`${className}.${name}`);
    type.defineOne<Temporal>(name, arity, (self, ...args) => call(self.inner, own, args, isLong));
  }
  if (className === 'Instant' || className === 'ZonedDateTime') defineShortCuts(type);
  types.set(className, type);
  return type;
}

/** Among them is what remains of Joda-Time's API, which Elasticsearch 7 still offers on dates. */
function defineShortCuts(type: JavaType): void {
  const millis = (self: Moment): Value => new Long(self.epochMs());
  type.define<Moment>({ toEpochMilli: millis, getMillis: millis });
  if (type.name === 'Instant') return;
  const renamed = (name: string) => (self: Moment) => call(self.inner, name, []);
  type.define<Moment>({
    toInstant: (self) => new Moment('Instant', self.epochMs(), () => (self.inner().toInstant as () => JodaObject)()),
    getDayOfWeekEnum: renamed('dayOfWeek'),
    getMonthOfYear: renamed('monthValue'),
    getHourOfDay: renamed('hour'),
    getMinuteOfHour: renamed('minute'),
    getSecondOfMinute: renamed('second'),
  });
}

function staticsOf(className: string): Statics {
  const { constants, statics } = TIME_MEMBERS[className];
  const owner = (): JodaObject => classOf(className);
  const methods: Record<string, Lambda[]> = Object.create(null) as Record<string, Lambda[]>;
  for (const [name, arity] of signaturesOf(statics)) {
    const method: Lambda = (...args) => call(owner, name, args);
    (methods[name] ??= []).push(Object.defineProperty(method, 'length', { value: arity }));
  }
  return {
    methods,
    constants: Object.fromEntries(signaturesOf(constants).map(([name]) => [name, fromJoda(owner()[name], false)])),
  };
}

export const TIME_CLASSES: Classes = Object.fromEntries(
  Object.keys(TIME_MEMBERS).map((name) => [name, () => staticsOf(name)]),
);
