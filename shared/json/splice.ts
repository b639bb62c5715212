/** Joins JSON text with sources, which go out as the bytes that came in. */
export class Splice {
  /** Text and bytes in turn. */
  private readonly parts: (string | Buffer)[] = [];
  private pendingText = '';
  private length = 0;

  text(text: string): this {
    this.pendingText += text;
    return this;
  }

  bytes(bytes: Buffer): this {
    this.parts.push(this.pendingText, bytes);
    this.length += Buffer.byteLength(this.pendingText) + bytes.length;
    this.pendingText = '';
    return this;
  }

  finish(): Buffer | string {
    return this.parts.length === 0 ? this.pendingText : this.join(Buffer.allocUnsafe);
  }

  /** In memory of its own, since a view that crosses threads takes all that lies behind it along. */
  finishAlone(): Buffer {
    return this.join(Buffer.allocUnsafeSlow);
  }

  private join(allocate: (length: number) => Buffer): Buffer {
    const joined = allocate(this.length + Buffer.byteLength(this.pendingText));
    let position = 0;
    for (const part of this.parts) {
      if (typeof part === 'string') {
        position += joined.write(part, position);
      } else {
        joined.set(part, position);
        position += part.length;
      }
    }
    joined.write(this.pendingText, position);
    return joined;
  }
}
