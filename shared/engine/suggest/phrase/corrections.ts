// The noisy channel: a phrase scores by how likely it is in the field, and how likely it is to be typed as it was.
import { illegalArgument } from '#shared/errors/common.js';
import { Heap } from '../../heap.js';
import { compareText } from '../suggester.js';
import type { Candidate, Slot } from './candidates.js';
import type { LanguageModel } from './language-model.js';

const STEPS_MAX = 1_000_000;

export interface Correction {
  /** One for each slot. */
  readonly words: readonly Candidate[];
  readonly score: number;
}

export interface CorrectionOptions {
  readonly model: LanguageModel;
  readonly gramSize: number;
  readonly errorsMax: number;
  readonly count: number;
  checkpoint(): void;
}

/** Tries every way of replacing up to `errorsMax` words, none included. The best come first. */
export function bestCorrections(slots: readonly Slot[], options: CorrectionOptions): Correction[] {
  const { model, gramSize, errorsMax, count } = options;
  const best = new Heap<Correction>((a, b) => compare(a, b) > 0);
  const words: Candidate[] = [];
  let steps = 0;

  const extend = (at: number, errorsLeft: number, logScore: number): void => {
    options.checkpoint();
    if (++steps > STEPS_MAX) throw illegalArgument('the phrase has too many corrections: lower [max_errors]');
    if (at === slots.length) {
      // Elasticsearch's scores are e to the power of a decimal logarithm.
      best.push({ words: [...words], score: Math.exp(logScore) });
      if (best.size > count) best.pop();
      return;
    }
    const { typed, others } = slots[at];
    const before = words.slice(Math.max(0, at - gramSize + 1), at);
    for (const word of errorsLeft > 0 ? [typed, ...others] : [typed]) {
      words[at] = word;
      const chance = word.likelihood * model(word, before.at(-1), before.at(-2));
      extend(at + 1, errorsLeft - Number(word !== typed), logScore + Math.log10(chance));
    }
  };
  extend(0, errorsMax, 0);
  return best.items.sort(compare);
}

function compare(a: Correction, b: Correction): number {
  const differs = a.words.findIndex((word, i) => word !== b.words[i]);
  return b.score - a.score || (differs < 0 ? 0 : compareText(a.words[differs].term, b.words[differs].term));
}
