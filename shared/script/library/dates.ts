// java.util's older dates, which are how a script learns the time.
import { dateFormatOf, type DateFormat } from '#shared/time/date-format.js';
import { Thrown } from '../errors.js';
import { meter } from '../meter.js';
import { asDouble, asString, cannotCast } from '../values/casts.js';
import { JavaType } from '../values/java-type.js';
import { charged } from '../values/text.js';
import { Long, Native, type Value } from '../values/value.js';
import type { Classes } from './statics.js';
import { instantAt } from './time.js';

/** Enough to compile the pattern, which may be needed each time. */
const STEPS_PER_FORMAT = 5000;

class JavaDate extends Native {
  constructor(private readonly timeMs: number) {
    super();
  }

  get type(): JavaType {
    return DATE;
  }

  override epochMs(): number {
    return this.timeMs;
  }

  override equals(other: Value): boolean {
    return other instanceof JavaDate && other.timeMs === this.timeMs;
  }

  override text(): string {
    return dateFormatOf('strict_date_optional_time').format(this.timeMs);
  }
}

export function epochMsOf(value: Value): number {
  if (value instanceof Long) return asDouble(value);
  if (value instanceof Native && value.epochMs !== undefined) return value.epochMs();
  throw cannotCast(value, 'Date');
}

const DATE = new JavaType(['Date']).define<JavaDate>({
  getTime: (self) => new Long(self.epochMs()),
  toInstant: (self) => instantAt(self.epochMs()),
  before: (self, other) => self.epochMs() < epochMsOf(other),
  after: (self, other) => self.epochMs() > epochMsOf(other),
  compareTo: (self, other) => Math.sign(self.epochMs() - epochMsOf(other)),
});

/** Always in UTC. */
class SimpleDateFormat extends Native {
  constructor(private readonly pattern: string) {
    super();
  }

  get type(): JavaType {
    return FORMAT;
  }

  get format(): DateFormat {
    meter.step(STEPS_PER_FORMAT + this.pattern.length * 10);
    return dateFormatOf(this.pattern);
  }
}

const FORMAT = new JavaType(['SimpleDateFormat']).define<SimpleDateFormat>({
  format: ({ format }, date) => charged(format.format(epochMsOf(date))),
  parse({ format }, text) {
    const timeMs = format.tryParse(charged(asString(text)));
    if (Number.isNaN(timeMs)) throw new Thrown('ParseException', `Unparseable date: "${asString(text)}"`);
    return new JavaDate(timeMs);
  },
});

export const DATE_CLASSES: Classes = {
  System: () => ({ methods: { currentTimeMillis: () => new Long(Date.now()) } }),
  SimpleDateFormat: () => ({ methods: { new: (pattern) => new SimpleDateFormat(asString(pattern)) } }),
  Date: () => ({
    methods: {
      new: [() => new JavaDate(Date.now()), (timeMs) => new JavaDate(Math.trunc(asDouble(timeMs)))],
      from: (instant) => new JavaDate(epochMsOf(instant)),
    },
  }),
};
