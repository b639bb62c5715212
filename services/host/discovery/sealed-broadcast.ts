// A message is [version: 1 byte] [salt: 16] [AES-256-GCM ciphertext] [tag: 16]. Its key and nonce come from the secret,
// the salt and the topic by HKDF-SHA-256, so no key is used twice, and a message cannot be moved to another topic.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { Broadcast, Topic } from '#shared/cluster/broadcast.js';

const VERSION = 1;
const CIPHER = 'aes-256-gcm';
const HEAD_BYTES = 17;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Broadcasts change the cluster state, users included. Sealed, they cannot be read or forged by NATS's other clients. */
export class SealedBroadcast implements Broadcast {
  constructor(
    private readonly carrier: Broadcast,
    private readonly secret: string,
    private readonly onForeignMessage: () => void,
  ) {}

  publish(topic: Topic, message: Uint8Array): void {
    const head = randomBytes(HEAD_BYTES);
    head[0] = VERSION;
    const cipher = createCipheriv(CIPHER, ...this.keyAndNonce(head, topic));
    this.carrier.publish(topic, Buffer.concat([head, cipher.update(message), cipher.final(), cipher.getAuthTag()]));
  }

  subscribe(topic: Topic, listener: (message: Uint8Array) => void): void {
    this.carrier.subscribe(topic, (sealed) => {
      const message = this.open(topic, sealed);
      if (message === undefined) this.onForeignMessage();
      else listener(message);
    });
  }

  private open(topic: Topic, sealed: Uint8Array): Buffer | undefined {
    if (sealed.length < HEAD_BYTES + TAG_BYTES || sealed[0] !== VERSION) return undefined;
    const decipher = createDecipheriv(CIPHER, ...this.keyAndNonce(sealed.subarray(0, HEAD_BYTES), topic));
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    try {
      return Buffer.concat([decipher.update(sealed.subarray(HEAD_BYTES, -TAG_BYTES)), decipher.final()]);
    } catch {
      return undefined;
    }
  }

  private keyAndNonce(head: Uint8Array, topic: Topic): [key: Buffer, nonce: Buffer] {
    const derived = Buffer.from(hkdfSync('sha256', this.secret, head, `pleiad ${topic}`, KEY_BYTES + NONCE_BYTES));
    return [derived.subarray(0, KEY_BYTES), derived.subarray(KEY_BYTES)];
  }
}
