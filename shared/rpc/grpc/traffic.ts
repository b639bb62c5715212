/** The requests and responses that have crossed to or from other processes, by the size of their payloads. */
export class Traffic {
  receivedMessages = 0;
  receivedBytes = 0;
  sentMessages = 0;
  sentBytes = 0;

  received(message: Buffer): Buffer {
    this.receivedMessages++;
    this.receivedBytes += message.length;
    return message;
  }

  sent(message: Buffer): Buffer {
    this.sentMessages++;
    this.sentBytes += message.length;
    return message;
  }
}
