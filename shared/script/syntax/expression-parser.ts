import { SyntaxFault } from '../errors.js';
import { isTypeName } from '../library/classes.js';
import { numberLiteral, stringLiteral } from './literals.js';
import type { Tokens } from './tokens.js';
import type { Expression, Parameter, Statement, TypeName } from './tree.js';

/** From the loosest to the tightest. */
const LEVELS = [
  '?:',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  'instanceof',
  '< <= > >=',
  '<< >> >>>',
  '=~ ==~',
  '+ -',
  '* / %',
];
const PRECEDENCE = new Map(
  LEVELS.flatMap((level, rank) => level.split(' ').map((operator) => [operator, rank] as const)),
);
const ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>>?)?=$/;
const KEYWORD = /^(?:if|else|while|do|for|continue|break|return|try|catch|throw|instanceof)$/;
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const DEPTH_MAX = 200;

export abstract class ExpressionParser {
  private depth = 0;

  constructor(protected readonly tokens: Tokens) {}

  /** Statements in braces. */
  protected abstract block(): Statement[];

  protected nested<Result>(parse: () => Result): Result {
    if (++this.depth > DEPTH_MAX)
      throw new SyntaxFault(`the script is nested deeper than [${DEPTH_MAX}].`, this.tokens.peek().at);
    const result = parse();
    this.depth--;
    return result;
  }

  /** How many tokens the type that starts `ahead` has: none if there is no type. */
  protected typeLength(ahead = 0): number {
    if (!isTypeName(this.tokens.peek(ahead).text)) return 0;
    let length = 1;
    while (this.tokens.is('[', ahead + length) && this.tokens.is(']', ahead + length + 1)) length += 2;
    return length;
  }

  protected type(): TypeName {
    const length = this.typeLength();
    if (length === 0) throw new SyntaxFault(`cannot resolve type [${this.tokens.peek().text}]`, this.tokens.peek().at);
    return Array.from({ length }, () => this.tokens.next().text).join('');
  }

  protected parameter(): Parameter {
    const type = this.typeLength() > 0 ? this.type() : 'def';
    return { type, at: this.tokens.peek().at, name: this.tokens.word() };
  }

  protected expression(): Expression {
    return this.nested(() => {
      const { tokens } = this;
      const left = this.binary(0);
      const { text, at } = tokens.peek();
      if (tokens.accept('?')) {
        const then = this.expression();
        tokens.expect(':');
        return { kind: 'conditional', at, test: left, then, otherwise: this.expression() };
      }
      if (!ASSIGNMENT.test(text)) return left;
      tokens.next();
      return {
        kind: 'assignment',
        at,
        target: left,
        operator: text.slice(0, -1) || undefined,
        value: this.expression(),
      };
    });
  }

  private binary(rankMin: number): Expression {
    let left = this.unary();
    for (;;) {
      const { text: operator, at } = this.tokens.peek();
      const rank = PRECEDENCE.get(operator);
      if (rank === undefined || rank < rankMin) return left;
      this.tokens.next();
      if (operator === 'instanceof') left = { kind: 'instanceof', at, operand: left, type: this.type() };
      else left = { kind: 'binary', at, operator, left, right: this.binary(rank + 1) };
    }
  }

  private unary(): Expression {
    const { tokens } = this;
    const { text, at } = tokens.peek();
    const operand = (): Expression => this.nested(() => this.unary());
    if (tokens.accept('++') || tokens.accept('--')) return increment(operand(), text, at, false);
    if (tokens.peek(1).kind === 'number' && tokens.accept('-')) {
      return { kind: 'literal', at, value: numberLiteral(`-${tokens.next().text}`, at) };
    }
    if (['+', '-', '!', '~'].includes(text))
      return { kind: 'unary', at, operator: tokens.next().text, operand: operand() };
    if (this.typeLength(1) > 0 && tokens.is(')', 1 + this.typeLength(1)) && tokens.accept('(')) {
      const type = this.type();
      tokens.expect(')');
      return { kind: 'cast', at, type, operand: operand() };
    }
    return this.postfixes(this.primary());
  }

  private postfixes(target: Expression): Expression {
    const { tokens } = this;
    for (;;) {
      const { text, at } = tokens.peek();
      if (tokens.accept('++') || tokens.accept('--')) return increment(target, text, at, true);
      if (tokens.accept('[')) {
        target = { kind: 'index', at, target, key: this.expression() };
        tokens.expect(']');
      } else if (tokens.accept('.') || tokens.accept('?.')) {
        const member = {
          at,
          target,
          nullSafe: text === '?.',
          name: tokens.peek().kind === 'number' ? tokens.next().text : tokens.word(),
        };
        target = tokens.is('(') ? { kind: 'method', ...member, args: this.args() } : { kind: 'field', ...member };
      } else {
        return target;
      }
    }
  }

  private primary(): Expression {
    const { tokens } = this;
    const { kind, text, at } = tokens.peek();
    if (this.startsLambda()) return this.lambda(at);
    if (tokens.accept('[')) return this.collection(at);
    if (tokens.accept('new')) return this.creation(at);
    if (tokens.accept('(')) {
      const inner = this.expression();
      tokens.expect(')');
      return inner;
    }
    if (kind === 'symbol' || kind === 'end' || KEYWORD.test(text)) throw tokens.unexpected('an expression');
    tokens.next();
    if (kind === 'number') return { kind: 'literal', at, value: numberLiteral(text, at) };
    if (kind === 'string') return { kind: 'literal', at, value: stringLiteral(text) };
    if (kind === 'word') return this.named(text, at);
    const closer = text.lastIndexOf('/');
    return { kind: 'regex', at, pattern: text.slice(1, closer), flags: text.slice(closer + 1) };
  }

  private named(word: string, at: number): Expression {
    const { tokens } = this;
    const value = CONSTANTS.get(word);
    if (value !== undefined) return { kind: 'literal', at, value };
    if (tokens.accept('::')) return { kind: 'reference', at, owner: word, name: tokens.word() };
    if (tokens.is('(')) return { kind: 'function', at, name: word, args: this.args() };
    if (!isTypeName(word)) return { kind: 'variable', at, name: word };
    const dot = tokens.peek();
    tokens.expect('.');
    const member = { at: dot.at, type: word, name: tokens.word() };
    return tokens.is('(') ? { kind: 'static', ...member, args: this.args() } : { kind: 'constant', ...member };
  }

  private args(): Expression[] {
    this.tokens.expect('(');
    return this.tokens.list(')', () => this.expression());
  }

  private collection(at: number): Expression {
    const { tokens } = this;
    if (tokens.accept(':')) {
      tokens.expect(']');
      return { kind: 'map', at, entries: [] };
    }
    const items: Expression[] = [];
    const entries: [Expression, Expression][] = [];
    tokens.list(']', () => {
      const first = this.expression();
      if (entries.length === 0 && (items.length > 0 || !tokens.is(':'))) return items.push(first);
      tokens.expect(':');
      return entries.push([first, this.expression()]);
    });
    return entries.length > 0 ? { kind: 'map', at, entries } : { kind: 'list', at, items };
  }

  private creation(at: number): Expression {
    const { tokens } = this;
    const type = this.type();
    if (type.endsWith('[]')) {
      tokens.expect('{');
      return { kind: 'filledArray', at, type: type.slice(0, -2), items: tokens.list('}', () => this.expression()) };
    }
    const sizes: Expression[] = [];
    while (tokens.accept('[')) {
      sizes.push(this.expression());
      tokens.expect(']');
    }
    return sizes.length > 0
      ? { kind: 'sizedArray', at, type, sizes }
      : { kind: 'static', at, type, name: 'new', args: this.args() };
  }

  private startsLambda(): boolean {
    const { tokens } = this;
    if (!tokens.is('(')) return tokens.peek().kind === 'word' && tokens.is('->', 1);
    let ahead = 1;
    while (tokens.peek(ahead).kind === 'word' || [',', '[', ']'].includes(tokens.peek(ahead).text)) ahead++;
    return tokens.is(')', ahead) && tokens.is('->', ahead + 1);
  }

  private lambda(at: number): Expression {
    const { tokens } = this;
    const parameters = tokens.accept('(') ? tokens.list(')', () => this.parameter()) : [this.parameter()];
    tokens.expect('->');
    const body: Statement[] = tokens.is('{') ? this.block() : [{ kind: 'return', at, value: this.expression() }];
    return { kind: 'lambda', at, parameters, body };
  }
}

function increment(target: Expression, symbol: string, at: number, yieldsOld: boolean): Expression {
  return { kind: 'assignment', at, target, operator: symbol[0], value: { kind: 'literal', at, value: 1 }, yieldsOld };
}
