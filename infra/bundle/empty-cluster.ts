import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

/**
 * Writes an archive of a new PGlite database to `target`. Unpacking it spares the first `onbook up` Postgres's `initdb`,
 * which takes 4 s of CPU and 500 MB of memory. Builds share one copy for each version of PGlite.
 */
export async function writeEmptyCluster(root: string, target: string): Promise<void> {
  const cache = join(root, "node_modules/.cache/onbook");
  const cached = join(cache, `cluster-${manifest.dependencies["@electric-sql/pglite"]}.tar.gz`);
  if (!existsSync(cached)) {
    await mkdir(cache, { recursive: true });
    const draft = `${cached}.${process.pid}`;
    await writeFile(draft, await newClusterArchive());
    await rename(draft, cached);
  }
  // An Onbook that is starting in another terminal must not read half a file.
  await copyFile(cached, `${target}.${process.pid}`);
  await rename(`${target}.${process.pid}`, target);
}

async function newClusterArchive(): Promise<Uint8Array> {
  const { PGlite } = await import("@electric-sql/pglite");
  const pglite = await PGlite.create();
  try {
    return new Uint8Array(await (await pglite.dumpDataDir("gzip")).arrayBuffer());
  } finally {
    await pglite.close();
  }
}
