import { illegalArgument } from '#shared/errors/common.js';

export type DecayShape = 'gauss' | 'exp' | 'linear';

/** The score at a distance beyond `offset`: 1 at none, and `decay` at `scale`. */
export function decayCurve(
  shape: DecayShape,
  scale: number,
  offset: number,
  decay: number,
): (distance: number) => number {
  if (!(scale > 0)) throw illegalArgument('function_score : scale must be > 0.0.');
  if (!(decay > 0 && decay < 1)) throw illegalArgument('function_score : decay must be in the range [0..1].');
  if (offset < 0) throw illegalArgument('function_score : offset must be > 0.0');
  switch (shape) {
    case 'gauss': {
      const variance = (0.5 * scale ** 2) / Math.log(decay);
      return (distance) => Math.exp((0.5 * distance ** 2) / variance);
    }
    case 'exp': {
      const rate = Math.log(decay) / scale;
      return (distance) => Math.exp(rate * distance);
    }
    case 'linear': {
      const reach = scale / (1 - decay);
      return (distance) => Math.max(0, (reach - distance) / reach);
    }
  }
}
