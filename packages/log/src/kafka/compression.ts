import { decompress as unzstd } from "fzstd";
import kafkajs from "kafkajs";
// @ts-expect-error It ships no types.
import snappy from "kafkajs-snappy";
import { decompressFrame } from "lz4-napi";

const { CompressionCodecs, CompressionTypes } = kafkajs;

/** kafkajs reads only gzip, and other producers use the rest. Onbook itself writes uncompressed. */
export function registerCompression(): void {
  CompressionCodecs[CompressionTypes.Snappy] = snappy;
  CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: decompressFrame });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({
    decompress: async (bytes: Buffer) => Buffer.from(unzstd(bytes)),
  });
}
