import { SyntaxFault } from '../errors.js';
import { ExpressionParser } from './expression-parser.js';
import { Tokens } from './tokens.js';
import type { Expression, FunctionDefinition, Of, Statement, Tree } from './tree.js';

export function parse(source: string): Tree {
  return new Parser(new Tokens(source)).script();
}

class Parser extends ExpressionParser {
  script(): Tree {
    const tree: Tree = { functions: [], body: [] };
    while (this.typeLength() > 0 && this.tokens.is('(', this.typeLength() + 1) && this.startsDeclaration()) {
      tree.functions.push(this.definition());
    }
    do tree.body.push(this.statement());
    while (this.tokens.peek().kind !== 'end');
    return tree;
  }

  protected block(): Statement[] {
    const body: Statement[] = [];
    this.tokens.expect('{');
    while (!this.tokens.accept('}')) body.push(this.statement());
    return body;
  }

  private definition(): FunctionDefinition {
    const head = this.parameter();
    this.tokens.expect('(');
    return { ...head, parameters: this.tokens.list(')', () => this.parameter()), body: this.block() };
  }

  private statement(): Statement {
    return this.nested(() => {
      const { tokens } = this;
      const { at } = tokens.peek();
      if (tokens.is('{')) return { kind: 'block', at, body: this.block() };
      if (tokens.accept(';')) return { kind: 'block', at, body: [] };
      if (tokens.accept('if')) return this.branch(at);
      if (tokens.accept('while'))
        return { kind: 'loop', at, test: this.condition(), body: this.statement(), testsFirst: true };
      if (tokens.accept('for')) return this.forLoop(at);
      if (tokens.accept('try')) return this.attempt(at);
      const statement = this.simple(at);
      if (!this.endsStatement()) throw tokens.unexpected(`one of [{<EOF>, ';'}]`);
      tokens.accept(';');
      return statement;
    });
  }

  /** The last statement of a block needs no semicolon. */
  private endsStatement(): boolean {
    return this.tokens.is(';') || this.tokens.is('}') || this.tokens.peek().kind === 'end';
  }

  private simple(at: number): Statement {
    const { tokens } = this;
    if (tokens.accept('break')) return { kind: 'break', at };
    if (tokens.accept('continue')) return { kind: 'continue', at };
    if (tokens.accept('throw')) return { kind: 'throw', at, value: this.expression() };
    if (tokens.accept('return'))
      return { kind: 'return', at, value: this.endsStatement() ? undefined : this.expression() };
    if (tokens.accept('do')) {
      const body = this.statement();
      tokens.expect('while');
      return { kind: 'loop', at, body, test: this.condition(), testsFirst: false };
    }
    return this.startsDeclaration() ? this.declaration(at) : { kind: 'expression', at, value: this.expression() };
  }

  private startsDeclaration(): boolean {
    const { tokens } = this;
    const length = this.typeLength();
    if (length > 0) return tokens.peek(length).kind === 'word';
    const { kind, text, at } = tokens.peek();
    if (kind === 'word' && /^[A-Z]/.test(text) && tokens.peek(1).kind === 'word' && tokens.is('=', 2)) {
      throw new SyntaxFault(`cannot resolve type [${text}]`, at);
    }
    return false;
  }

  private declaration(at: number): Statement {
    const { tokens } = this;
    const type = this.type();
    const variables: Of<Statement, 'declaration'>['variables'] = [];
    do
      variables.push({
        type,
        at: tokens.peek().at,
        name: tokens.word(),
        value: tokens.accept('=') ? this.expression() : undefined,
      });
    while (tokens.accept(','));
    return { kind: 'declaration', at, variables };
  }

  private condition(): Expression {
    this.tokens.expect('(');
    const test = this.expression();
    this.tokens.expect(')');
    return test;
  }

  private branch(at: number): Statement {
    const [test, then] = [this.condition(), this.statement()];
    return { kind: 'if', at, test, then, otherwise: this.tokens.accept('else') ? this.statement() : undefined };
  }

  private forLoop(at: number): Statement {
    const { tokens } = this;
    tokens.expect('(');
    if ([':', 'in'].includes(tokens.peek(this.typeLength() + 1).text)) {
      const variable = this.parameter();
      tokens.next();
      const items = this.expression();
      tokens.expect(')');
      return { kind: 'each', at, variable, items, body: this.statement() };
    }
    const start = tokens.is(';') ? undefined : this.simple(at);
    tokens.expect(';');
    const test = tokens.is(';') ? undefined : this.expression();
    tokens.expect(';');
    const advance = tokens.is(')') ? undefined : this.expression();
    tokens.expect(')');
    return { kind: 'loop', at, start, test, advance, body: this.statement(), testsFirst: true };
  }

  private attempt(at: number): Statement {
    const { tokens } = this;
    const body = this.statement();
    const handlers: Of<Statement, 'try'>['handlers'] = [];
    do {
      tokens.expect('catch');
      tokens.expect('(');
      const variable = this.parameter();
      tokens.expect(')');
      handlers.push({ variable, body: this.statement() });
    } while (tokens.is('catch'));
    return { kind: 'try', at, body, handlers };
  }
}
