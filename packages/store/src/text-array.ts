const TEXT_TYPE_ID = 25;
const NULL_LENGTH = -1;

/** A parameter of type `text[]`. Postgres gets it in binary form, which neither side has to escape or parse. */
export class TextArray {
  /** No item may hold NUL. */
  constructor(readonly items: (string | null)[]) {}

  /** The driver calls this. The format is that of `array_recv`, in Postgres's `arrayfuncs.c`. */
  toPostgres(): Buffer {
    const [dimensions, hasNulls, firstIndex] = [1, Number(this.items.includes(null)), 1];
    const header = [dimensions, hasNulls, TEXT_TYPE_ID, this.items.length, firstIndex];
    // A UTF-16 unit takes at most three bytes of UTF-8. Measuring each item would cost as much as writing it.
    const room = this.items.reduce((bytes, item) => bytes + 4 + 3 * (item?.length ?? 0), 4 * header.length);
    const buffer = Buffer.allocUnsafe(room);
    let end = 0;
    for (const field of header) end = buffer.writeInt32BE(field, end);
    for (const item of this.items) {
      const length = item === null ? 0 : buffer.write(item, end + 4);
      end = buffer.writeInt32BE(item === null ? NULL_LENGTH : length, end) + length;
    }
    return buffer.subarray(0, end);
  }
}
