// The built-in grok patterns. Their names, and those of the fields that they capture, are the ones that Logstash and
// Elasticsearch have made common. None needs an atomic group, which V8 lacks and would have to emulate.
const { raw } = String;

const OCTET = raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const HEX_GROUP = '[0-9A-Fa-f]{1,4}';
const HOST_LABEL = '[0-9A-Za-z][0-9A-Za-z-]{0,62}';

/** From RFC 3986: eight groups, of which the last two may be an IPv4 address, and one run may be left out as `::`. */
function ipv6(): string {
  const groups = (count: number): string => `(?:${HEX_GROUP}:){${count}}`;
  const upTo = (count: number): string => (count === 0 ? '' : `(?:(?:${HEX_GROUP}:){0,${count - 1}}${HEX_GROUP})?`);
  const heads = [groups(6), ...[0, 1, 2, 3, 4, 5].map((before) => `${upTo(before)}::${groups(5 - before)}`)];
  const forms = [
    `(?:${heads.join('|')})(?:%{IPV4}|${HEX_GROUP}:${HEX_GROUP})`,
    `${upTo(6)}::${HEX_GROUP}`,
    `${upTo(7)}::`,
  ];
  // The look-ahead turns other text away at once.
  return raw`(?=[0-9A-Fa-f]{0,4}:)(?:${forms.join('|')})(?:%[\w.-]+)?`;
}

function quoted(quote: string): string {
  return raw`${quote}[^${quote}\\]*(?:\\.[^${quote}\\]*)*${quote}`;
}

/** Each word in lower case, capitalized or in capitals. */
function anyCase(words: string): string {
  const forms = (word: string): string[] => [word, word[0].toUpperCase() + word.slice(1), word.toUpperCase()];
  return words.split(' ').flatMap(forms).join('|');
}

const TEXT = {
  WORD: raw`\b\w+\b`,
  NOTSPACE: raw`\S+`,
  SPACE: raw`\s*`,
  DATA: '.*?',
  GREEDYDATA: '.*',
  QUOTEDSTRING: raw`(?<!\\)(?:${['"', "'", '`'].map(quoted).join('|')})`,
  QS: '%{QUOTEDSTRING}',
  UUID: '[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}',
  URN: raw`urn:[0-9A-Za-z][0-9A-Za-z-]{0,31}:(?:[\w()+,.:=@;$!*'/?#-]|%[0-9A-Fa-f]{2})+`,
  USERNAME: raw`[\w.-]+`,
  USER: '%{USERNAME}',
  EMAILLOCALPART: raw`[A-Za-z0-9][\w.+=:-]*`,
  EMAILADDRESS: '%{EMAILLOCALPART}@%{HOSTNAME}',
  LOGLEVEL: anyCase(
    'alert trace debug notice information info warning warn error err critical crit fatal severe emergency emerg',
  ),
};

const NUMBERS = {
  INT: raw`[+-]?\d+`,
  POSINT: raw`\b[1-9]\d*\b`,
  NONNEGINT: raw`\b\d+\b`,
  BASE10NUM: raw`(?<![\d.+-])[+-]?(?:\d+\.\d+|\d+(?!\.\d)|\.\d+)(?!\d)`,
  NUMBER: '%{BASE10NUM}',
  BASE16NUM: '(?<![0-9A-Fa-f])[+-]?(?:0x)?[0-9A-Fa-f]+',
  BASE16FLOAT: raw`\b(?<![0-9A-Fa-f.])[+-]?(?:0x)?(?:[0-9A-Fa-f]+(?:\.[0-9A-Fa-f]*)?|\.[0-9A-Fa-f]+)\b`,
};

const NETWORKS = {
  CISCOMAC: raw`[0-9A-Fa-f]{4}(?:\.[0-9A-Fa-f]{4}){2}`,
  WINDOWSMAC: '[0-9A-Fa-f]{2}(?:-[0-9A-Fa-f]{2}){5}',
  COMMONMAC: '[0-9A-Fa-f]{2}(?::[0-9A-Fa-f]{2}){5}',
  MAC: '%{CISCOMAC}|%{WINDOWSMAC}|%{COMMONMAC}',
  IPV4: raw`(?<!\d)${OCTET}\.${OCTET}\.${OCTET}\.${OCTET}(?!\d)`,
  IPV6: ipv6(),
  IP: '%{IPV6}|%{IPV4}',
  HOSTNAME: raw`\b${HOST_LABEL}(?:\.${HOST_LABEL})*\.?`,
  IPORHOST: '%{IP}|%{HOSTNAME}',
  HOSTPORT: '%{IPORHOST}:%{POSINT}',
};

const PATHS = {
  UNIXPATH: raw`/(?:[\w/%!$@:.,+~-]|\\.)*`,
  WINPATH: raw`(?:[A-Za-z]+:|\\)\\[^?*]*`,
  PATH: '(?:%{UNIXPATH}|%{WINPATH})',
  TTY: raw`/dev/(?:pts|tty[pq]?)\w*/?\d+`,
  URIPROTO: '[A-Za-z][A-Za-z0-9+.-]+',
  URIHOST: '%{IPORHOST}(?::%{POSINT:port})?',
  URIPATH: raw`/[\w/$.+!*'(){},~:;=@#%&-]*`,
  URIQUERY: raw`[\w/$.+!*'(){},~:;=@#%&|?\[\]<>-]*`,
  URIPARAM: raw`\?%{URIQUERY}`,
  URIPATHPARAM: '%{URIPATH}%{URIPARAM}?',
  URI: '%{URIPROTO}://(?:%{USER}(?::[^@]*)?@)?%{URIHOST}?%{URIPATHPARAM}?',
};

const TIMES = {
  MONTH: raw`\b(?:[Jj]an(?:uary)?|[Ff]eb(?:ruary)?|[Mm]ar(?:ch)?|[Aa]pr(?:il)?|[Mm]ay|[Jj]une?|[Jj]uly?|[Aa]ug(?:ust)?|[Ss]ep(?:tember)?|[Oo]ct(?:ober)?|[Nn]ov(?:ember)?|[Dd]ec(?:ember)?)\b`,
  MONTHNUM: '1[0-2]|0?[1-9]',
  MONTHNUM2: '1[0-2]|0[1-9]',
  MONTHDAY: raw`3[01]|[12]\d|0?[1-9]`,
  DAY: '(?:Mon|Fri|Sun)(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Sat(?:urday)?',
  YEAR: raw`\d\d(?:\d\d)?`,
  HOUR: raw`2[0-3]|[01]?\d`,
  MINUTE: raw`[0-5]\d`,
  SECOND: raw`(?:60|[0-5]?\d)(?:[:.,]\d+)?`,
  TIME: raw`(?<!\d)%{HOUR}:%{MINUTE}:%{SECOND}(?!\d)`,
  TZ: '[ACEMP][SD]T|UTC|GMT|CES?T',
  DATE_US: '%{MONTHNUM}[/-]%{MONTHDAY}[/-]%{YEAR}',
  DATE_EU: '%{MONTHDAY}[./-]%{MONTHNUM}[./-]%{YEAR}',
  DATE: '%{DATE_US}|%{DATE_EU}',
  DATESTAMP: '%{DATE}[- ]%{TIME}',
  ISO8601_TIMEZONE: 'Z|[+-]%{HOUR}:?%{MINUTE}',
  ISO8601_SECOND: '%{SECOND}',
  TIMESTAMP_ISO8601: '%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[T ]%{HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?',
  DATESTAMP_RFC822: '%{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}',
  DATESTAMP_RFC2822: '%{DAY}, %{MONTHDAY} %{MONTH} %{YEAR} %{TIME} %{ISO8601_TIMEZONE}',
  DATESTAMP_OTHER: '%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{TZ} %{YEAR}',
  DATESTAMP_EVENTLOG: '%{YEAR}%{MONTHNUM2}%{MONTHDAY}%{HOUR}%{MINUTE}%{SECOND}',
  HTTPDATE: '%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}',
};

const SYSLOG = {
  SYSLOGTIMESTAMP: '%{MONTH} +%{MONTHDAY} %{TIME}',
  PROG: raw`[!-Z\\^-~]+`,
  SYSLOGPROG: raw`%{PROG:program}(?:\[%{POSINT:pid}\])?`,
  SYSLOGHOST: '%{IPORHOST}',
  SYSLOGFACILITY: raw`<%{NONNEGINT:facility}\.%{NONNEGINT:priority}>`,
  SYSLOGBASE: '%{SYSLOGTIMESTAMP:timestamp} (?:%{SYSLOGFACILITY} )?%{SYSLOGHOST:logsource} %{SYSLOGPROG}:',
  SYSLOGBASE2:
    '(?:%{SYSLOGTIMESTAMP:timestamp}|%{TIMESTAMP_ISO8601:timestamp8601}) (?:%{SYSLOGFACILITY} )?%{SYSLOGHOST:logsource}(?: %{SYSLOGPROG}:)?',
  SYSLOGLINE: '%{SYSLOGBASE2} %{GREEDYDATA:message}',
  SYSLOG5424PRINTASCII: '[!-~]+',
  SYSLOG5424PRI: '<%{NONNEGINT:syslog5424_pri}>',
  SYSLOG5424SD: raw`(?:\[(?:[^\]\\]|\\.)*\])+`,
  SYSLOG5424BASE: [
    '%{SYSLOG5424PRI}%{NONNEGINT:syslog5424_ver}',
    '(?:-|%{TIMESTAMP_ISO8601:syslog5424_ts})',
    ...['host', 'app', 'proc', 'msgid'].map((field) => `(?:-|%{SYSLOG5424PRINTASCII:syslog5424_${field}})`),
    '(?:-|%{SYSLOG5424SD:syslog5424_sd})',
  ].join(' +'),
  SYSLOG5424LINE: '%{SYSLOG5424BASE} +%{GREEDYDATA:syslog5424_msg}',
};

const WEB_SERVERS = {
  HTTPDUSER: '%{EMAILADDRESS}|%{USER}',
  HTTPDERROR_DATE: '%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{YEAR}',
  COMMONAPACHELOG: [
    raw`%{IPORHOST:clientip} %{HTTPDUSER:ident} %{HTTPDUSER:auth} \[%{HTTPDATE:timestamp}\]`,
    '"(?:%{WORD:verb} %{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion})?|%{DATA:rawrequest})"',
    '%{NUMBER:response} (?:%{NUMBER:bytes}|-)',
  ].join(' '),
  COMBINEDAPACHELOG: '%{COMMONAPACHELOG} %{QS:referrer} %{QS:agent}',
  HTTPD_COMMONLOG: '%{COMMONAPACHELOG}',
  HTTPD_COMBINEDLOG: '%{COMBINEDAPACHELOG}',
};

const JAVA = {
  JAVACLASS: raw`(?:[A-Za-z$_][\w$]*\.)*[A-Za-z$_][\w$]*`,
  JAVAFILE: raw`[\w. -]+`,
  JAVAMETHOD: raw`<(?:cl)?init>|[A-Za-z$_][\w$]*`,
  JAVASTACKTRACEPART: raw`%{SPACE}at %{JAVACLASS:class}\.%{JAVAMETHOD:method}\(%{JAVAFILE:file}(?::%{NUMBER:line})?\)`,
  JAVALOGMESSAGE: '.*',
};

export const GROK_PATTERNS: ReadonlyMap<string, string> = new Map(
  [TEXT, NUMBERS, NETWORKS, PATHS, TIMES, SYSLOG, WEB_SERVERS, JAVA].flatMap((family) => Object.entries(family)),
);
