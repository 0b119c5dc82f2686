import { chmod, cp, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BuildOptions, build as bundle, type Metafile } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { writeDeclarations } from "./bundle/declarations.ts";
import { writeEmptyCluster } from "./bundle/empty-cluster.ts";
import { noticesOf } from "./bundle/notices.ts";
import { patchedKafkajs, workspace } from "./bundle/plugins.ts";

const root = join(import.meta.dirname, "..");
const bin = join(root, "dist/bin");

/** The `onbook` command, once built. */
export const command = join(bin, "onbook.js");
/** What new embedded tables start from. */
export const emptyCluster = join(root, "dist/empty-cluster.tar.gz");

// CommonJS libraries call require() for Node's own modules, which an ES module has to be given.
const BANNER = `import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

const FOR_NODE = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(manifest.dependencies),
  // Some libraries' `main` is a UMD file, whose imports a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  plugins: [workspace(root), patchedKafkajs(root)],
  metafile: true,
  logLevel: "warning",
} satisfies BuildOptions;

/**
 * Builds `dist`. npm installs the root `dependencies`, so they stay external: native code, and large SDKs that load on
 * demand. The rest is bundled, which halves the time that a command takes to start, and lets kafkajs's patches reach
 * npm users.
 */
export async function build(): Promise<void> {
  const { metafile } = await bundle({
    ...FOR_NODE,
    entryPoints: {
      onbook: "services/cli/src/main.ts",
      "pglite-worker": "packages/store/src/pglite-worker.ts",
      "gateway-worker": "services/gateway/src/load/worker.ts",
    },
    outdir: bin,
    banner: { js: `#!/usr/bin/env node\n${BANNER}` },
  });
  const others = await Promise.all([buildLibrary(), buildWeb()]);
  await writeFile(join(root, "dist/NOTICES.txt"), await noticesOf(root, [metafile, ...others]));
  await chmod(command, 0o755);
  await writeEmptyCluster(root, emptyCluster);
  await cp(join(root, "packages/store/migrations"), join(root, "dist/migrations"), { recursive: true });

  // Emptying `dist` first would pull files from under an Onbook that is running in another terminal.
  await keepOnly(bin, (name) => `dist/bin/${name}` in metafile.outputs);
  const migrations = await readdir(join(root, "packages/store/migrations"));
  await keepOnly(join(root, "dist/migrations"), (name) => migrations.includes(name));
}

/** What `import … from "onbook"` loads, and its types. */
async function buildLibrary(): Promise<Metafile> {
  const lib = join(root, "dist/lib");
  const [{ metafile }, types] = await Promise.all([
    bundle({
      ...FOR_NODE,
      entryPoints: ["packages/client/src/index.ts"],
      outdir: lib,
      banner: { js: BANNER },
    }),
    writeDeclarations(root, lib),
  ]);
  await keepOnly(lib, (name) => `dist/lib/${name}` in metafile.outputs || types.includes(name));
  return metafile;
}

/** The console's pages, with every library in them, so that a browser fetches nothing from elsewhere. */
async function buildWeb(): Promise<Metafile> {
  const web = "services/console/web";
  const { metafile } = await bundle({
    absWorkingDir: root,
    entryPoints: [
      { in: `${web}/main.tsx`, out: "app" },
      { in: `${web}/app.css`, out: "app" },
      `${web}/icon.svg`,
    ],
    outdir: "dist/web",
    plugins: [workspace(root)],
    loader: { ".svg": "copy", ".woff2": "file" },
    assetNames: "[name]",
    bundle: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    target: "es2023",
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  return metafile;
}

async function keepOnly(folder: string, isCurrent: (name: string) => boolean): Promise<void> {
  const stale = (await readdir(folder)).filter((name) => !isCurrent(name));
  await Promise.all(stale.map((name) => rm(join(folder, name), { recursive: true, force: true })));
}

if (process.argv[1] === import.meta.filename) await build();
