// What a `moving_fn` aggregation applies to each window. Values that are not numbers are left out.
import { badArgument } from '../errors.js';
import { meter } from '../meter.js';
import { asBoolean, asDouble, asInt, asItems } from '../values/casts.js';
import { Double, type Value } from '../values/value.js';
import type { Classes } from './statics.js';

/** Keeps a multiplicative season from dividing by zero. */
const PADDING = 1e-10;

function over(window: Value, compute: (values: number[]) => number, ifEmpty = NaN): Value {
  meter.step(asItems(window).length);
  const values = asItems(window)
    .map(asDouble)
    .filter((value) => !Number.isNaN(value));
  return new Double(values.length === 0 ? ifEmpty : compute(values));
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;

/** Elasticsearch's weights add up to one more than they should, and results must agree with its. */
export function linearWeightedAverage(values: number[]): number {
  const count = values.length;
  return sum(values.map((value, i) => value * (i + 1))) / (1 + (count * (count + 1)) / 2);
}

export function holt([first, ...rest]: number[], alpha: number, beta: number): number {
  let [level, trend] = [first, 0];
  for (const value of rest) {
    const next = alpha * value + (1 - alpha) * (level + trend);
    [level, trend] = [next, beta * (next - level) + (1 - beta) * trend];
  }
  return level;
}

/** The forecast for the next value. */
export function holtWinters(
  window: number[],
  [alpha, beta, gamma]: number[],
  period: number,
  multiplies: boolean,
): number {
  if (period < 1 || window.length < 2 * period) {
    throw badArgument(
      `Holt-Winters aggregation requires at least (2 * period == ${2 * period}) data-points to function.  Only [${window.length}] were provided.`,
    );
  }
  const values = window.map((value) => value + (multiplies ? PADDING : 0));
  let [level, trend] = [mean(values.slice(0, period)), 0];
  const seasons = values.slice(0, period).map((value) => (level === 0 ? 0 : value / level));
  for (let i = period; i < values.length; i++) {
    const [value, season] = [values[i], seasons[i - period]];
    const next = alpha * (multiplies ? value / season : value - season) + (1 - alpha) * (level + trend);
    seasons.push(gamma * (multiplies ? value / (level + trend) : value - (level - trend)) + (1 - gamma) * season);
    [level, trend] = [next, beta * (next - level) + (1 - beta) * trend];
  }
  const season = seasons[values.length - period];
  return multiplies ? (level + trend) * season : level + trend + season;
}

export const MOVING_CLASSES: Classes = {
  MovingFunctions: () => ({
    methods: {
      max: (window) => over(window, (values) => values.reduce((a, b) => Math.max(a, b))),
      min: (window) => over(window, (values) => values.reduce((a, b) => Math.min(a, b))),
      sum: (window) => over(window, sum, 0),
      unweightedAvg: (window) => over(window, mean),
      linearWeightedAvg: (window) => over(window, linearWeightedAverage),
      stdDev: (window, average) =>
        over(window, (values) => Math.sqrt(mean(values.map((value) => (value - asDouble(average)) ** 2)))),
      ewma: (window, alpha) => over(window, (values) => holt(values, asDouble(alpha), 0)),
      holt: (window, alpha, beta) => over(window, (values) => holt(values, asDouble(alpha), asDouble(beta))),
      holtWinters: (window, alpha, beta, gamma, period, multiplies) =>
        over(window, (values) =>
          holtWinters(values, [alpha, beta, gamma].map(asDouble), asInt(period), asBoolean(multiplies)),
        ),
    },
  }),
};
