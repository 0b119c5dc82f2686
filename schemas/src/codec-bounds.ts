import type avro from "avsc";

/** Values that take no bytes, such as nulls and records, are still work. Real events have about one value a byte. */
const VALUES_PER_BYTE = 8;

/**
 * Throws unless the bytes from `start` on hold exactly one value of the type.
 * avsc trusts the counts that it reads, so six bytes can make it loop for hours or allocate gigabytes.
 * This walk builds nothing, and takes time in proportion to the bytes that are really there.
 */
export function checkBounds(root: avro.Type, bytes: Uint8Array, start: number): void {
  let at = start;
  let budget = VALUES_PER_BYTE * bytes.length + 1000;

  const skip = (length: number): void => {
    if (length < 0) throw new Error("a length is negative");
    at += length;
    if (at > bytes.length) throw new Error("the bytes end too soon");
  };

  const long = (): number => {
    let zigzag = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      skip(1);
      const byte = bytes[at - 1] as number;
      zigzag += (byte & 127) * scale;
      if (byte < 128) return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    }
    throw new Error("a number is too long");
  };

  const blocks = (item: avro.Type, keyed: boolean): void => {
    for (let count = long(); count !== 0; count = long()) {
      const size = count < 0 ? long() : null;
      const first = at;
      for (let left = Math.abs(count); left > 0; left--) {
        if (keyed) skip(long());
        walk(item);
      }
      if (size !== null && size !== at - first) throw new Error("a block has the wrong size");
    }
  };

  const walk = (type: avro.Type): void => {
    if (--budget < 0) throw new Error("there are too many values for so few bytes");
    switch (type.typeName) {
      case "null":
        break;
      case "string":
      case "bytes":
        skip(long());
        break;
      case "boolean":
        skip(1);
        break;
      case "float":
        skip(4);
        break;
      case "double":
        skip(8);
        break;
      case "fixed":
        skip((type as avro.types.FixedType).size);
        break;
      case "record":
      case "error":
        for (const field of (type as avro.types.RecordType).fields) walk(field.type);
        break;
      case "array":
        blocks((type as avro.types.ArrayType).itemsType, false);
        break;
      case "map":
        blocks((type as avro.types.MapType).valuesType as avro.Type, true);
        break;
      case "union:unwrapped":
      case "union:wrapped": {
        const branch = (type as avro.types.UnwrappedUnionType).types[long()];
        if (!branch) throw new Error("a union has no such branch");
        walk(branch);
        break;
      }
      default:
        long();
    }
  };

  walk(root);
  if (at < bytes.length) throw new Error("bytes are left over");
}
