import type { ObjectReader } from '#shared/json/object-reader.js';
import { programOf } from '#shared/script/compile/program.js';
import { parseScript } from '#shared/script/spec.js';
import { freeze, fromJson, toPlain } from '#shared/script/values/convert.js';
import { JavaType } from '#shared/script/values/java-type.js';
import { Native } from '#shared/script/values/value.js';
import type { Token } from '../analyzer.js';
import type { Passage } from '../passage.js';

/** What a run costs, and each of its checkpoints, so that a slow script cannot be run for every token. */
const RUN_COST = 16;
const CHECKPOINT_COST = 20_000;

class ScriptToken extends Native {
  constructor(
    readonly token: Token,
    readonly positionIncrement: number,
  ) {
    super();
  }

  get type(): JavaType {
    return TOKEN;
  }
}

const TOKEN = new JavaType(['Token']).define<ScriptToken>({
  getTerm: ({ token }) => token.term,
  getPosition: ({ token }) => token.position,
  getPositionIncrement: (self) => self.positionIncrement,
  getPositionLength: ({ token }) => token.positionLength ?? 1,
  getStartOffset: ({ token }) => token.startOffset,
  getEndOffset: ({ token }) => token.endOffset,
  getType: ({ token }) => token.type,
  isKeyword: ({ token }) => token.keyword ?? false,
});

/** Reads `script`. Each text gets a predicate of its own, which is to be asked about every token in order. */
export function readTokenPredicate(options: ObjectReader): (passage: Passage) => (token: Token) => boolean {
  const spec = parseScript(options.value('script') ?? options.missing('script'));
  const program = programOf(spec.source);
  const params = freeze(fromJson(spec.params));
  return (passage) => {
    const checkpoint = (): void => passage.spend(CHECKPOINT_COST);
    let previous = -1;
    return (token) => {
      passage.spend(RUN_COST);
      const variables = new Map([
        ['params', params],
        ['token', new ScriptToken(token, token.position - previous)],
      ]);
      previous = token.position;
      const verdict = program.run(
        program.frame((name) => variables.get(name)),
        toPlain,
        checkpoint,
      );
      if (typeof verdict !== 'boolean') throw options.error('[script] must return a boolean');
      return verdict;
    };
  };
}
