// PGlite never calls fsync, so its files are trusted only if they are as a clean stop left them. The seal records that.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function sealTables(folder: string): void {
  writeFileSync(`${folder}.seal`, fingerprint(folder));
}

/** Removes the seal, and says whether the tables are new or unchanged since it was made. */
export function breakSeal(folder: string): boolean {
  const seal = `${folder}.seal`;
  const isIntact =
    !existsSync(folder) || (existsSync(seal) && readFileSync(seal, "utf8") === fingerprint(folder));
  rmSync(seal, { force: true });
  return isIntact;
}

function fingerprint(folder: string): string {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const file = statSync(join(folder, name));
    if (file.isFile()) hash.update(`${name} ${file.size} ${file.mtimeMs}\n`);
  }
  return hash.digest("hex");
}
