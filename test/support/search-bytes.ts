import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync, unzipSync } from "node:zlib";

/**
 * The files under a folder that hold an ASCII marker: plain, in lower case, as UTF-16, hex or base64, in a gzip, zlib
 * or Brotli file, or compressed by Postgres. Its pglz copies a text's first occurrence with a control byte after every
 * eight bytes, and LZ4 copies it whole, so the marker must repeat no three characters of the text before it.
 */
export function filesHolding(folder: string, marker: string): string[] {
  const hex = Buffer.from(marker).toString("hex");
  const base64 = [0, 1, 2].map((shift) => Buffer.from(marker.slice(shift)).toString("base64").slice(0, -4));
  const pattern = new RegExp([[...marker].join(".?"), hex, ...base64.map(escaped)].join("|"), "is");
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    contentsOf(join(folder, name)).some((bytes) => pattern.test(bytes.toString("latin1"))),
  );
}

const escaped = (text: string) => text.replaceAll("+", "[+-]").replaceAll("/", "[/_]");

function contentsOf(path: string): Buffer[] {
  const contents: Buffer[] = [];
  try {
    if (statSync(path).isFile()) contents.push(readFileSync(path));
  } catch (error) {
    // A running Onbook deletes files, such as those of its spool.
    if ((error as { code?: string }).code !== "ENOENT") throw error;
  }
  for (const decompress of contents.length > 0 ? [unzipSync, brotliDecompressSync] : []) {
    try {
      contents.push(decompress(contents[0] as Buffer));
    } catch {
      // It is not in this format.
    }
  }
  return contents;
}
