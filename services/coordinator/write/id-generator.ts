// A generated id is 20 digits in base 64:
//
//   7  the time at which the generator started, in milliseconds
//   9  random, which tells it from generators that started then too
//   4  a counter
//
// When the counter runs out the generator starts anew, at a later time even if the clock has gone back.
import type { Clock, Random } from '#shared/runtime/runtime.js';

/** URL-safe, and in byte order: ids ascend, so neighbours in a segment share a long prefix. */
const DIGITS = '-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz';
const BASE = DIGITS.length;
const TIME_DIGITS = 7;
const RANDOM_DIGITS = 9;
const COUNTER_DIGITS = 4;
const COUNTER_LIMIT = BASE ** COUNTER_DIGITS;

export class IdGenerator {
  private startMs = -1;
  private prefix = '';
  /** All but the last digit. */
  private stem = '';
  private counter = COUNTER_LIMIT;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
  ) {}

  next(): string {
    if (this.counter === COUNTER_LIMIT) this.restart();
    const lastDigit = this.counter % BASE;
    // Joined rather than added, which makes a flat string.
    if (lastDigit === 0) this.stem = [this.prefix, spell(this.counter / BASE, COUNTER_DIGITS - 1)].join('');
    this.counter++;
    return this.stem + DIGITS[lastDigit];
  }

  private restart(): void {
    this.startMs = Math.max(Math.floor(this.clock.now()), this.startMs + 1);
    const randomDigits = Array.from({ length: RANDOM_DIGITS }, () => DIGITS[Math.floor(this.random.fraction() * BASE)]);
    this.prefix = spell(this.startMs, TIME_DIGITS) + randomDigits.join('');
    this.counter = 0;
  }
}

function spell(value: number, length: number): string {
  let text = '';
  for (let rest = value; text.length < length; rest = Math.floor(rest / BASE)) text = DIGITS[rest % BASE] + text;
  return text;
}
