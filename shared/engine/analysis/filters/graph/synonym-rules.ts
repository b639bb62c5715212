import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token } from '../../analyzer.js';
import { Chain } from '../../chain.js';
import { Trie } from '../../trie.js';
import { normalizing } from '../kinds.js';
import { lowerCase, lowercaseFilter } from '../lowercase.js';

export type Phrase = readonly string[];

export interface Synonyms {
  /** By their words, joined. */
  readonly phrases: Map<string, Phrase>;
  keepsOriginal: boolean;
}

/** Input tokens, and the synonyms of their words. A token without any is a stretch by itself. */
export interface Stretch {
  readonly tokens: readonly Token[];
  readonly synonyms?: Synonyms;
}

/** `inputs => outputs`, or without outputs a list of equals. */
interface Rule {
  readonly inputs: readonly string[];
  readonly outputs?: readonly string[];
}

/** A list of n equals makes n² pairs. */
const PAIRS_MAX = 2_000_000;
const PHRASE_LENGTH_MAX = 1000;

export class SynonymRules {
  private readonly byPhrase = new Trie<string, Synonyms>();
  private readonly ignoreCase: boolean;
  private readonly lenient: boolean;
  private readonly analyzer: Chain;
  private pairCount = 0;

  /** The rules must meet the terms that reach the filter, so they go through the chain before it. */
  constructor(options: ObjectReader, upstream: Chain) {
    this.ignoreCase = options.boolean('ignore_case') ?? false;
    this.lenient = options.boolean('lenient') ?? false;
    const filters = upstream.filters.flatMap((filter) => {
      if (filter.adds === undefined) return [filter];
      return filter.normalize === undefined ? [] : [normalizing(filter.normalize)];
    });
    if (this.ignoreCase) filters.push(lowercaseFilter);
    this.analyzer = new Chain(upstream.tokenizer, filters, upstream.charFilters);

    const expands = options.boolean('expand') ?? true;
    const lines = (options.strings('synonyms') ?? options.missing('synonyms')).flatMap((entry) => entry.split(/\r?\n/));
    const parse = options.choice('format', ['solr', 'wordnet']) === 'wordnet' ? parseWordNet : parseSolr;
    for (const rule of parse(lines.filter((line) => !/^\s*(#|$)/.test(line)))) this.addRule(rule, expands);
  }

  /** From left to right, the longest match counts. */
  *stretchesOf(tokens: readonly Token[]): Iterable<Stretch> {
    const termAt = (at: number): string => (this.ignoreCase ? lowerCase(tokens[at].term) : tokens[at].term);
    for (let start = 0; start < tokens.length;) {
      const match = this.byPhrase.longestMatch(termAt, start, tokens.length);
      const end = match?.end ?? start + 1;
      const stretch = { tokens: tokens.slice(start, end), synonyms: match?.value };
      start = end;
      yield stretch;
    }
  }

  private addRule(rule: Rule, expands: boolean): void {
    const inputs = rule.inputs.flatMap((text) => this.phraseOf(text));
    const replacements =
      rule.outputs?.flatMap((text) => this.phraseOf(text)) ?? (expands ? undefined : inputs.slice(0, 1));
    for (const input of inputs) {
      const outputs = replacements ?? inputs.filter((other) => other !== input);
      if (outputs.length === 0) continue;
      if ((this.pairCount += outputs.length) > PAIRS_MAX) throw failure(`the rules make more than ${PAIRS_MAX} pairs`);
      const synonyms = (this.byPhrase.nodeAt(input).value ??= { phrases: new Map(), keepsOriginal: false });
      synonyms.keepsOriginal ||= replacements === undefined;
      for (const output of outputs) synonyms.phrases.set(output.join('\0'), output);
    }
  }

  /** None, if the text is of no use and the rules are lenient. */
  private phraseOf(text: string): Phrase[] {
    const tokens = this.analyzer.tokens(text, PHRASE_LENGTH_MAX + 1);
    if (tokens.length > PHRASE_LENGTH_MAX) throw failure(`an entry has more than ${PHRASE_LENGTH_MAX} words`);
    const stray = tokens.find((token, i) => token.position !== i);
    if (tokens.length > 0 && stray === undefined) return [tokens.map(({ term }) => term)];
    if (this.lenient) return [];
    if (stray === undefined) throw failure(`term: ${text} was completely eliminated by analyzer`);
    throw failure(`term: ${text} analyzed to a token (${stray.term}) with position increment != 1`);
  }
}

function parseSolr(lines: readonly string[]): Rule[] {
  const entriesOf = (side: string): string[] =>
    (side.match(/(?:\\.|[^,\\])+/g) ?? []).map((entry) => entry.replace(/\\(.)/g, '$1').trim());
  return lines.map((line) => {
    const sides = line.split(/(?<!\\)=>/);
    if (sides.length > 2) throw failure(`more than one explicit mapping specified on the same line: [${line}]`);
    const [inputs, outputs] = sides.map(entriesOf);
    return { inputs, outputs };
  });
}

/** Lines such as `s(100000001,1,'abstain',v,1,0).`, where the first number is that of a set of equals. */
function parseWordNet(lines: readonly string[]): Rule[] {
  const sets = new Map<string, string[]>();
  for (const line of lines) {
    const [, id, word] = /^s\((\d+),\d+,'(.*)'/.exec(line) ?? [];
    if (id === undefined) throw failure(`not a line of WordNet: [${line}]`);
    if (!sets.has(id)) sets.set(id, []);
    sets.get(id)?.push(word.replaceAll("''", "'"));
  }
  return Array.from(sets.values(), (inputs) => ({ inputs }));
}

function failure(reason: string): Error {
  return illegalArgument(`failed to build synonyms: ${reason}`);
}
