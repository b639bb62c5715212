// The members of java.time that scripts may use. `of/23` stands for the overloads with two and three parameters.

interface Members {
  readonly alsoIs?: readonly string[];
  readonly constants?: string;
  readonly statics?: string;
  readonly methods?: string;
}

const steps = (units: string): string => units.replace(/\w+/g, 'plus$&/1 minus$&/1');

const POINT = 'compareTo/1 isBefore/1 isAfter/1 get/1 getLong/1 plus/12 minus/12 with/12 until/2';
const DATE = `getYear getMonth getMonthValue getDayOfMonth getDayOfYear getDayOfWeek withYear/1 withMonth/1
  withDayOfMonth/1 withDayOfYear/1 isEqual/1 ${steps('Years Months Weeks Days')}`;
const TIME = `getHour getMinute getSecond getNano withHour/1 withMinute/1 withSecond/1 withNano/1 truncatedTo/1
  ${steps('Hours Minutes Seconds Nanos')}`;
const DATE_TIME = `${POINT} ${DATE} ${TIME} format/1 toLocalDate toLocalTime`;
const ENUM = 'getValue name ordinal compareTo/1 plus/1 minus/1';
const AMOUNT = 'isZero isNegative negated multipliedBy/1';

/** A subclass comes before the class that it extends. */
export const TIME_MEMBERS: Readonly<Record<string, Members>> = {
  Instant: {
    constants: 'EPOCH',
    statics: 'ofEpochMilli/1 ofEpochSecond/12 parse/1 from/1',
    methods: `${POINT} getEpochSecond getNano atZone/1 atOffset/1 truncatedTo/1 ${steps('Seconds Millis Nanos')}`,
  },
  ZonedDateTime: {
    alsoIs: ['JodaCompatibleZonedDateTime'],
    statics: 'of/238 ofInstant/2 parse/12 from/1',
    methods: `${DATE_TIME} getZone getOffset toEpochSecond toLocalDateTime withZoneSameInstant/1 withZoneSameLocal/1`,
  },
  OffsetDateTime: {
    statics: 'ofInstant/2 parse/12',
    methods: `${DATE_TIME} getOffset toEpochSecond toInstant toLocalDateTime toZonedDateTime atZoneSameInstant/1`,
  },
  LocalDateTime: {
    statics: 'of/2567 ofInstant/2 ofEpochSecond/3 parse/12 from/1',
    methods: `${DATE_TIME} atZone/1 atOffset/1 toInstant/1 toEpochSecond/1`,
  },
  LocalDate: {
    statics: 'of/3 ofEpochDay/1 ofYearDay/2 parse/12 from/1',
    methods: `${POINT} ${DATE} format/1 atStartOfDay/01 atTime/123 toEpochDay isLeapYear lengthOfMonth lengthOfYear`,
  },
  LocalTime: {
    constants: 'MIDNIGHT NOON MIN MAX',
    statics: 'of/234 parse/12',
    methods: `${POINT} ${TIME} format/1 toSecondOfDay`,
  },
  Duration: {
    constants: 'ZERO',
    statics: 'between/2 of/2 ofDays/1 ofHours/1 ofMinutes/1 ofSeconds/1 ofMillis/1 parse/1',
    methods: `${AMOUNT} getSeconds getNano toDays toHours toMinutes toMillis toNanos abs compareTo/1 plus/12 minus/12 dividedBy/1`,
  },
  Period: {
    statics: 'between/2 of/3 ofYears/1 ofMonths/1 ofWeeks/1 ofDays/1 parse/1',
    methods: `${AMOUNT} getYears getMonths getDays toTotalMonths`,
  },
  ZoneOffset: {
    alsoIs: ['ZoneId'],
    constants: 'UTC',
    statics: 'of/1 ofHours/1 ofHoursMinutes/2',
    methods: 'getId getTotalSeconds',
  },
  ZoneId: { statics: 'of/1', methods: 'getId' },
  DayOfWeek: {
    constants: 'MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY',
    statics: 'of/1 valueOf/1',
    methods: ENUM,
  },
  Month: {
    constants: 'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
    statics: 'of/1 valueOf/1',
    methods: ENUM,
  },
  ChronoUnit: {
    constants: 'NANOS MICROS MILLIS SECONDS MINUTES HOURS HALF_DAYS DAYS WEEKS MONTHS YEARS DECADES CENTURIES',
    methods: 'between/2 getDuration',
  },
  ChronoField: {
    constants: `MILLI_OF_SECOND MILLI_OF_DAY SECOND_OF_MINUTE SECOND_OF_DAY MINUTE_OF_HOUR MINUTE_OF_DAY HOUR_OF_DAY
      DAY_OF_WEEK DAY_OF_MONTH DAY_OF_YEAR EPOCH_DAY ALIGNED_WEEK_OF_YEAR MONTH_OF_YEAR YEAR INSTANT_SECONDS`,
  },
  DateTimeFormatter: {
    constants: `BASIC_ISO_DATE ISO_DATE ISO_DATE_TIME ISO_INSTANT ISO_LOCAL_DATE ISO_LOCAL_DATE_TIME ISO_LOCAL_TIME
      ISO_OFFSET_DATE_TIME ISO_ZONED_DATE_TIME`,
    statics: 'ofPattern/1',
    methods: 'format/1',
  },
};

/** The methods that give a long. Any other number is an int. */
export const LONG_RESULTS =
  /\.(?:between|until|getLong|getEpochSecond|toEpoch\w+|toTotalMonths)$|^Duration\.(?:to|getSeconds)/;
