/** Reads the types of Kafka's protocol one after another. Each method throws a RangeError past the end. */
export class ByteReader {
  #at = 0;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get remaining(): number {
    return this.#bytes.length - this.#at;
  }

  take(length: number): Buffer {
    return this.#bytes.subarray(this.#advance(length), this.#at);
  }

  byte(): number {
    return this.#bytes[this.#advance(1)] as number;
  }

  int16(): number {
    return this.#bytes.readInt16BE(this.#advance(2));
  }

  int32(): number {
    return this.#bytes.readInt32BE(this.#advance(4));
  }

  int64(): bigint {
    return this.#bytes.readBigInt64BE(this.#advance(8));
  }

  /** Seven bits to a byte, the lowest first. It is exact below 2^53. */
  unsignedVarint(): number {
    for (let value = 0, scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new RangeError("a number is too long");
  }

  /** In zigzag form, where the lowest bit is the sign. */
  varint(): number {
    const value = this.unsignedVarint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  /** Bytes after their length as a varint, which is -1 for null. */
  varBytes(): Buffer | null {
    const length = this.varint();
    return length === -1 ? null : this.take(length);
  }

  /** Items after their count, which is -1 for none. */
  list<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let left = this.int32(); left > 0; left--) items.push(readItem());
    return items;
  }

  #advance(length: number): number {
    if (length < 0 || length > this.remaining) throw new RangeError("it ends too early");
    this.#at += length;
    return this.#at - length;
  }
}
