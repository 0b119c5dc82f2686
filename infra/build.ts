import { chmod, cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { build as bundle } from "esbuild";
import manifest from "../package.json" with { type: "json" };

const root = join(import.meta.dirname, "..");
const bin = join(root, "dist/bin");

/** The `onbook` command, once built. */
export const command = join(bin, "onbook.js");

// kafkajs is CommonJS and calls require() for Node's own modules, which an ES module has to be given.
const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

/**
 * Builds `dist`. npm installs the root `dependencies`, so they stay external. The rest is bundled: the workspace's
 * packages, and kafkajs, whose patches would not otherwise reach npm users.
 */
export async function build(): Promise<void> {
  const { metafile } = await bundle({
    absWorkingDir: root,
    entryPoints: {
      onbook: "services/cli/src/main.ts",
      "pglite-worker": "packages/store/src/pglite-worker.ts",
    },
    outdir: bin,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    external: Object.keys(manifest.dependencies),
    banner: { js: BANNER },
    metafile: true,
    logLevel: "warning",
  });
  await chmod(command, 0o755);
  await cp(join(root, "packages/store/migrations"), join(root, "dist/migrations"), { recursive: true });

  // Emptying `dist` first would pull files from under an Onbook that is running in another terminal.
  await keepOnly(bin, (name) => `dist/bin/${name}` in metafile.outputs);
  const migrations = await readdir(join(root, "packages/store/migrations"));
  await keepOnly(join(root, "dist/migrations"), (name) => migrations.includes(name));
}

async function keepOnly(folder: string, isCurrent: (name: string) => boolean): Promise<void> {
  const stale = (await readdir(folder)).filter((name) => !isCurrent(name));
  await Promise.all(stale.map((name) => rm(join(folder, name), { recursive: true, force: true })));
}

if (process.argv[1] === import.meta.filename) await build();
