import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");

/** The `onbook` command of a commit. It is exported and built once, in the cache folder. */
export function buildRelease(commit: string, report: (line: string) => void): string {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "onbook");
  const folder = join(cache, `release-${commit}`);
  if (!existsSync(folder)) {
    report(`Building commit ${commit}, once, in ${folder}`);
    mkdirSync(cache, { recursive: true });
    // The folder appears whole or not at all.
    const draft = mkdtempSync(`${folder}.partial-`);
    const run = (cwd: string, program: string, ...args: string[]): unknown =>
      execFileSync(program, args, { cwd, stdio: ["ignore", "ignore", "inherit"] });
    try {
      run(root, "git", "archive", `--output=${join(draft, "source.tar")}`, commit);
      run(draft, "tar", "xf", "source.tar");
      run(draft, "pnpm", "install", "--frozen-lockfile", "--ignore-scripts", "--prefer-offline");
      run(draft, "pnpm", "build");
      renameSync(draft, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return join(folder, "dist/bin/onbook.js");
}
