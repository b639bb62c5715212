// A name such as `<logs-{now/d}>`. Each pair of braces holds date math, and may end in `{format|zone}`.
import { PleiadError } from '../../errors/error.js';
import { dateFormatOf } from '../../time/date-format.js';
import { parseDateMath } from '../../time/date-math.js';
import { timeZoneOf } from '../../time/time-zone.js';

const DEFAULT_FORMAT = 'uuuu.MM.dd';
/** An escaped character, a placeholder with its math and its format, or a stray brace. */
const TOKEN = /\\(.)|\{([^{}]*)(?:\{([^{}]*)\})?\}|[{}]/gs;

export function hasDateMath(name: string): boolean {
  return name.startsWith('<') && name.endsWith('>');
}

/** Any other name is returned as it is. */
export function resolveDateMath(name: string, nowMs: number): string {
  if (!hasDateMath(name)) return name;
  const template = name.slice(1, -1);
  return template.replaceAll(TOKEN, (token, escaped?: string, math?: string, style?: string) => {
    if (escaped !== undefined) return escaped;
    if (math !== undefined && style !== '') return formatDate(math, style ?? DEFAULT_FORMAT, nowMs);
    throw new PleiadError(400, 'parse_exception', `invalid dynamic name expression [${template}]. ${faultOf(token)}`);
  });
}

/** As `resolveDateMath`, for an expression that may be an exclusion. */
export function resolveDatesIn(expression: string, nowMs: number): string {
  if (expression.startsWith('-')) return `-${resolveDateMath(expression.slice(1), nowMs)}`;
  return resolveDateMath(expression, nowMs);
}

function formatDate(math: string, style: string, nowMs: number): string {
  const bar = style.indexOf('|');
  const format = dateFormatOf(bar < 0 ? style : style.slice(0, bar));
  const zone = timeZoneOf(bar < 0 ? undefined : style.slice(bar + 1));
  return format.format(parseDateMath(math, { format, nowMs: Math.floor(nowMs), zone, roundUp: false }), zone);
}

function faultOf(token: string): string {
  if (token === '{') return 'date math placeholder is open ended';
  if (token === '}') return '`{` and `}` are reserved characters and should be escaped when used as part of the name';
  return 'missing date format';
}
