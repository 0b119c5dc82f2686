import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { openPglite } from "@onbook/store";
import { emptyCluster } from "../../infra/build.ts";

const ROOT = join(import.meta.dirname, "../..");

/** A PGlite folder with every migration applied, for tests to copy. That spares each of them the migrations. */
export async function prepareEmptyTables(): Promise<string> {
  const migrations = join(ROOT, "packages/store/migrations");
  const sources = [
    join(ROOT, "pnpm-lock.yaml"),
    ...readdirSync(migrations).map((name) => join(migrations, name)),
  ];
  const hash = createHash("sha256");
  for (const source of sources) hash.update(readFileSync(source));

  const cache = join(ROOT, "node_modules/.cache/onbook");
  const folder = join(cache, `tables-${hash.digest("hex").slice(0, 16)}`);
  if (!existsSync(folder)) {
    mkdirSync(cache, { recursive: true });
    const draft = mkdtempSync(join(cache, "draft-"));
    await (await openPglite({ folder: draft, template: emptyCluster })).close();
    if (!existsSync(folder)) renameSync(draft, folder);
  }
  return folder;
}
