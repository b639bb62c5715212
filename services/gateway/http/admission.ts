import { rejected, tooLarge } from '#shared/errors/common.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';

const REQUESTS_MAX = 10_000;
/** Requests up to this size have room of their own, so that bulks do not keep searches out. */
const SMALL_BYTES_MAX = 256 << 10;
const SMALL_SHARE = 1 / 4;
/** A request that needs more than the whole limit is let in while the others hold no more than this share of it. */
const NEARLY_ALONE_SHARE = 1 / 8;

/** The memory that one request holds, from the first byte of its body until it is answered. */
export interface Claim {
  /** Throws a 429 if there is no room for `bytes` more at present. */
  check(bytes: number): void;
  /** Likewise, and otherwise takes them. */
  grow(bytes: number): void;
  /** Called once, and last. */
  release(): void;
}

/** Bounds the memory of all the requests in a gateway. */
export class Admission {
  private requests = 0;
  private smallBytes = 0;
  private largeBytes = 0;

  constructor(private readonly plan: Pick<MemoryPlan, 'requestsBytes' | 'loneRequestBytes'>) {}

  open(): Claim {
    if (this.requests >= REQUESTS_MAX) throw rejected(`[${REQUESTS_MAX}] requests are under way already`);
    this.requests++;
    let held = 0;
    const resize = (bytes: number): void => {
      this.count(held, -held);
      this.count(bytes, bytes);
      held = bytes;
    };
    return {
      check: (bytes) => this.checkRoom(held, held + bytes),
      grow: (bytes) => {
        this.checkRoom(held, held + bytes);
        resize(held + bytes);
      },
      release: () => {
        this.requests--;
        resize(0);
      },
    };
  }

  private count(claimBytes: number, change: number): void {
    if (claimBytes <= SMALL_BYTES_MAX) this.smallBytes += change;
    else this.largeBytes += change;
  }

  private checkRoom(held: number, wanted: number): void {
    const { requestsBytes, loneRequestBytes } = this.plan;
    if (wanted > loneRequestBytes) {
      const excess = `would take about [${wanted}] bytes of memory, and the limit is [${loneRequestBytes}]`;
      throw tooLarge(`[in_flight_requests] Data too large, the request ${excess}: send less at a time`);
    }
    const isSmall = wanted <= SMALL_BYTES_MAX;
    const limit = isSmall ? Math.floor(requestsBytes * SMALL_SHARE) : requestsBytes;
    const others = isSmall ? this.smallBytes - held : this.largeBytes - (held > SMALL_BYTES_MAX ? held : 0);
    if (others + wanted <= limit || others <= limit * NEARLY_ALONE_SHARE) return;
    const load = `[${others}] bytes of requests are under way, and the limit is [${limit}]`;
    throw rejected(`rejected a request that takes [${wanted}] bytes: ${load}`);
  }
}
