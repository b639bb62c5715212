import { describe, expect, it } from 'vitest';
import { parseExact } from '#shared/json/parse.js';
import { programOf } from './compile/program.js';
import { compileScript } from './index.js';
import { fromJson } from './values/convert.js';
import { toText } from './values/text.js';

function run(source, checkpoint?) {
  const program = programOf(source);
  const params = fromJson(parseExact('{"n": 5, "d": 5.0}'));
  return program.run(
    program.frame((name) => (name === 'params' ? params : undefined)),
    toText,
    checkpoint,
  );
}

function failureOf(source) {
  try {
    run(source);
  } catch (error) {
    return error;
  }
  throw new Error(`[${source}] did not fail`);
}

describe('Painless', () => {
  it.each([
    ['7 / 2', '3'],
    ['-7 / 2', '-3'],
    ['-7 % 3', '-1'],
    ['7 / 2.0', '3.5'],
    ['2147483647 + 1', '-2147483648'],
    ['2147483647L + 1', '2147483648'],
    ['9223372036854775807L + 1', '-9223372036854775808'],
    ['9007199254740993L * 3', '27021597764222979'],
    ['9007199254740993L / 2', '4503599627370496'],
    ['-2147483648 / -1', '-2147483648'],
    ['46341 * 46341', '-2147479015'],
    ['0.1f + 0.2f', '0.3'],
    ['0.1f + 0.2', '0.30000000149011613'],
    ['1 / 3f', '0.33333334'],
    ['1e10', '1.0E10'],
    ['1.0 / 0', 'Infinity'],
    ['5.5 % 2', '1.5'],
    ['(int) 3.99', '3'],
    ['(int) 1e20', '2147483647'],
    ['(long) -1e30', '-9223372036854775808'],
    ['(int) 4294967297L', '1'],
    ['(byte) 200', '-56'],
    ['(char) 65', 'A'],
    ["(char) 'a' + 1", '98'],
    ['-1 >>> 28', '15'],
    ['-1L >>> 28', '68719476735'],
    ['1 << 33', '2'],
    ['1L << 33', '8589934592'],
    ['~5 & 0xff', '250'],
    ['017 | 8', '15'],
    ['true ^ true', 'false'],
    ['1 == 1.0', 'true'],
    ['Integer.valueOf(1).equals(1L)', 'false'],
    ["1 + 2 + 'a' + 1 + 2", '3a12'],
    ["'a' + null + 1.0 + true + 2L", 'anull1.0true2'],
    ["1 < 2 && !(2 <= 1) ? 'y' : 'n'", 'y'],
    ['Math.max(1, 2)', '2.0'],
    ['Math.round(-2.5)', '-2'],
    ['Math.abs(-3)', '3.0'],
    ['Math.rint(2.5)', '2.0'],
    ['Math.pow(2, 10)', '1024.0'],
    ["Integer.parseInt('-42') + Long.MAX_VALUE", '9223372036854775765'],
    ["Double.parseDouble('1e3')", '1000.0'],
    ['Integer.toHexString(-1)', 'ffffffff'],
    ["' Hello '.trim().toUpperCase().substring(1, 3)", 'EL'],
    ["'a-b-c'.replace('-', '$&')", 'a$&b$&c'],
    ["'a,b,,c,'.splitOnToken(',').length", '5'],
    ["String.join('|', ['a', 'b'])", 'a|b'],
    ["String.format('%05d %.2f %s %,d', new def[] {-42, 1.005, [1], 1234567})", '-0042 1.01 [1] 1,234,567'],
    ["'Pleiad'.hashCode()", '-1901782045'],
    ["'apple'.compareTo('apricot')", '-2'],
    ["'abc'.charAt(1)", 'b'],
    ["'é'.encodeBase64()", 'w6k='],
    ["new StringBuilder('ab').append(1.5).reverse().toString()", '5.1ba'],
    ['[1, 2, 3][-1]', '3'],
    ['[1, 2].contains(2L)', 'false'],
    ['[1, [2]] == [1, [2]]', 'true'],
    ["['a': 1, 'b': [2.0]]", '{a=1, b=[2.0]}'],
    ["['a': 1].b?.c ?: 'none'", 'none'],
    ["[1L: 'x'].get(1L)", 'x'],
    ['[3, 1, 2].stream().filter(x -> x > 1).sorted().map(x -> x * 2).collect(Collectors.toList())', '[4, 6]'],
    ['[1, 2, 4].stream().mapToInt(x -> x).average().getAsDouble()', '2.3333333333333335'],
    ["['a', 'b'].stream().map(String::toUpperCase).collect(Collectors.joining('+'))", 'A+B'],
    ['[1, 2].sum()', '3.0'],
    ['Collections.max([3, 9, 4])', '9'],
    ['new TreeSet([3, 1, 3])', '[1, 3]'],
    ['[1] instanceof List', 'true'],
    ["'abc123' =~ /\\d+/", 'true'],
    ["'abc123' ==~ /\\d+/", 'false'],
    ["/(\\w+)@(\\w+)/.matcher('me@home').replaceAll('$2:$1')", 'home:me'],
    ["/\\s*,\\s*/.split('a , b,c,,').length", '3'],
    ["'banana'.replaceAll(/[aeiou]/, m -> m.group().toUpperCase())", 'bAnAnA'],
    ["ZonedDateTime.parse('2020-01-31T10:00:00Z').plusMonths(1).dayOfMonth", '29'],
    [
      "ZonedDateTime.parse('2020-03-29T00:30:00Z').withZoneSameInstant(ZoneId.of('Europe/Paris')).plusHours(1)",
      '2020-03-29T03:30+02:00[Europe/Paris]',
    ],
    ['Instant.ofEpochMilli(86400001L).atZone(ZoneOffset.UTC).getDayOfWeek()', 'FRIDAY'],
    ["ChronoUnit.DAYS.between(LocalDate.parse('2020-01-01'), LocalDate.of(2021, 1, 1)) * 100000000", '36600000000'],
    [
      "LocalDate.parse('03/02/2021', DateTimeFormatter.ofPattern('dd/MM/yyyy')).format(DateTimeFormatter.ofPattern('EEE MMM d'))",
      'Wed Feb 3',
    ],
    ["Duration.between(Instant.EPOCH, Instant.parse('1970-01-02T01:00:00Z')).toHours()", '25'],
    ["ZonedDateTime.of(2020, 5, 6, 7, 8, 9, 0, ZoneId.of('Z')).toInstant().toEpochMilli()", '1588748889000'],
    [
      "ZonedDateTime.parse('2020-05-06T07:08:09+02:00').format(DateTimeFormatter.ISO_OFFSET_DATE_TIME)",
      '2020-05-06T07:08:09+02:00',
    ],
    ['LocalDate.of(2020, 5, 6).month.value', '5'],
    ["new SimpleDateFormat('yyyy-MM-dd').format(new Date(86400000L))", '1970-01-02'],
  ])('evaluates %s', (source, text) => expect(run(source)).toBe(text));

  it.each([
    ['int s = 0; for (int i = 0; i < 10; ++i) { if (i % 2 == 0) continue; if (i > 7) break; s += i } return s', '16'],
    ['int i = 0; do { i++ } while (i < 0); while (i < 5) i += 2; i', '5'],
    ['double d = 1; int i = 7; i /= 2.0; byte b = 127; b++; [d / 2, i, b, i++, ++i]', '[0.5, 3, -128, 3, 5]'],
    ["def m = [:]; for (w in ['a', 'b', 'a']) { m[w] = m.getOrDefault(w, 0) + 1 } m.a *= 3; m", '{a=6, b=1}'],
    ['long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) } fib(15)', '610'],
    [
      'double[] a = new double[2]; a[0] = 1; int[][] g = new int[2][3]; g[1][2]++; [a[0] / 2, a[1], g[1][2], g[0].length]',
      '[0.5, 0.0, 1, 3]',
    ],
    [
      'List l = [3, 1, 2]; int k = 2; l.sort((a, b) -> b - a); l.removeIf(x -> x == k); l.add(0, 9); l.remove(1); l',
      '[9, 1]',
    ],
    [
      "Map m = ['a': 1, 'b': 2]; m.entrySet().removeIf(e -> e.getValue() > 1); for (Map.Entry e : m.entrySet()) { e.setValue(5) } m",
      '{a=5}',
    ],
    [
      'def l = [1, 2, 3, 4]; def it = l.iterator(); while (it.hasNext()) { if (it.next() % 2 == 1) it.remove() } l',
      '[2, 4]',
    ],
    [
      "try { return Integer.parseInt('x') } catch (IllegalArgumentException e) { return e.getMessage() }",
      'For input string: "x"',
    ],
    [
      "Matcher m = /(\\d)(x)?/.matcher('a1b2'); String s = ''; while (m.find()) { s += m.group(1) + m.group(2) } s",
      '1null2null',
    ],
    ['/* a */ def x = 8; // b\n x / 2 / 2', '2'],
    ['if (params.n > 1) { return params.n / 2 + params.d / 2 } else { return 0 }', '4.5'],
  ])('runs %s', (source, text) => expect(run(source)).toBe(text));

  it('takes plain variables, which join the params', () => {
    const script = compileScript({
      source: '[params.a / params.b, MovingFunctions.max(values), 1L << 62]',
      params: { b: 2 },
    });
    expect(script.run({ params: { a: 5 }, values: Float64Array.of(1, NaN, 3) })).toEqual([2.5, 3, 2n ** 62n]);
  });
});

describe('a fault', () => {
  it.each([
    ['1 + foo', 'compile error', 4, 'illegal_argument_exception'],
    ['int x = 1 x', 'compile error', 10, 'illegal_argument_exception'],
    ['int x; int x', 'compile error', 11, 'illegal_argument_exception'],
    ['Math.nope(1)', 'compile error', 4, 'illegal_argument_exception'],
    ['1 + 2147483648', 'compile error', 4, 'illegal_argument_exception'],
    ["'a' =~ /(?=a)/", 'compile error', 7, 'illegal_argument_exception'],
    ['while (true) {}', 'compile error', 0, 'illegal_argument_exception'],
    ['1 /* open', 'compile error', 2, 'illegal_argument_exception'],
    ['params.n / 0', 'runtime error', 9, 'arithmetic_exception'],
    ['params.none.size()', 'runtime error', 11, 'null_pointer_exception'],
    ['int i = params.d', 'runtime error', 14, 'class_cast_exception'],
    ['[1][1]', 'runtime error', 3, 'index_out_of_bounds_exception'],
    ["LocalDate.parse('x')", 'runtime error', 9, 'date_time_parse_exception'],
    ["throw new IllegalStateException('no')", 'runtime error', 0, 'illegal_state_exception'],
  ])('in %s is pointed at', (source, message, offset, type) => {
    const error = failureOf(source);
    expect(error).toMatchObject({ type: 'script_exception', status: 400, message, cause: { type } });
    expect(JSON.parse(error.details.script_stack)[1]).toBe(`${' '.repeat(offset)}^---- HERE`);
  });

  it.each([
    "''.constructor",
    '[].__proto__',
    "[]['constructor']",
    '[:].getClass()',
    '(x -> x).call()',
    'Math.constructor()',
    'Object.prototype',
    'Instant.EPOCH.constructor',
    'Instant.EPOCH._seconds',
    "new Function('1')",
    'process.exit()',
    'constructor',
    'System.exit(0)',
  ])('is all that %s reaches', (source) => expect(failureOf(source).type).toBe('script_exception'));

  it('is none where a key is named like a member of every object', () => {
    expect(run("def m = [:]; m.__proto__ = ['x': 1]; [m.constructor, m.x, [:].x, m]")).toBe(
      '[null, null, null, {__proto__={x=1}}]',
    );
  });
});

describe('a runaway script', () => {
  it.each([
    ['while (true) { int i }', /maximum number of statements/],
    ['try { for (;;) { int i } } catch (Exception e) { return 1 }', /maximum number of statements/],
    ["String s = 'x'; while (true) s += s", /allocated more than/],
    ['def l = [1]; while (true) l.addAll(l)', /allocated more than/],
    ['new int[100000][100000]', /allocated more than/],
    ['def l = [1]; for (int i = 0; i < 60; i++) l = [l, l]; l', /allocated more than/],
    ["String s = 'x'; for (int i = 0; i < 20; i++) s += s; while (true) s.contains('y')", /steps/],
    ['int f(int n) { f(n + 1) } f(0)', /nested deeper/],
    ['def l = []; l.add(l); l.hashCode()', /nested deeper/],
    ["String s = 'a'; for (int i = 0; i < 22; i++) s += s; s ==~ /(a+)+b/", /too long for this regex/],
    ['('.repeat(5000), /nested deeper/],
  ])('meets a limit: %#', (source, reason) => expect(failureOf(source).cause.message).toMatch(reason));

  it('cannot be one that backtracks', () => expect(run(`'${'a'.repeat(200)}' ==~ /(a+)+b/`)).toBe('false'));

  it.each([
    'try { while (true) { int i } } catch (Exception e) {}',
    'int f(int n) { n == 0 ? 0 : f(n - 1) + f(n - 1) } f(100)',
  ])('is stopped by its checkpoint: %s', (source) => {
    const cancelled = new Error('cancelled');
    expect(() =>
      run(source, () => {
        throw cancelled;
      }),
    ).toThrow(cancelled);
  });
});
