// Installing from a git URL builds with npm, which neither links the workspace nor applies pnpm's patches.
// These do both, so that the bundle is the same whichever installed the dependencies.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, sep } from "node:path";
import { applyPatch, parsePatch, reversePatch } from "diff";
import type { Plugin } from "esbuild";

/** Resolves `@onbook/*` by the workspace's own manifests. */
export function workspace(root: string): Plugin {
  const inside = (parent: string): string[] =>
    readdirSync(join(root, parent)).map((name) => join(parent, name));
  const files = new Map<string, string>();
  for (const folder of ["schemas", ...inside("packages"), ...inside("services")]) {
    const manifest = join(root, folder, "package.json");
    if (!existsSync(manifest)) continue;
    const { name, exports = {} } = JSON.parse(readFileSync(manifest, "utf8"));
    for (const [entry, file] of Object.entries<string>(exports)) {
      files.set(name + entry.slice(1), join(root, folder, file));
    }
  }
  return {
    name: "workspace",
    setup(build) {
      build.onResolve({ filter: /^@onbook\// }, ({ path, kind }) => {
        const file = files.get(path);
        return file ? build.resolve(file, { kind, resolveDir: root }) : undefined;
      });
    },
  };
}

/** Applies the patch to each file of kafkajs that lacks it. A file that fits neither way fails the build. */
export function patchedKafkajs(root: string): Plugin {
  const patches = parsePatch(readFileSync(join(root, "infra/patches/kafkajs@2.2.4.patch"), "utf8"));
  return {
    name: "patched-kafkajs",
    setup(build) {
      build.onLoad({ filter: /node_modules[\\/]kafkajs[\\/].*\.js$/ }, async ({ path }) => {
        const name = path.replaceAll(sep, "/").split("node_modules/kafkajs/").at(-1);
        const patch = patches.find(({ newFileName }) => newFileName === `b/${name}`);
        if (!patch) return undefined;
        const source = await readFile(path, "utf8");
        if (applyPatch(source, reversePatch(patch)) !== false) return undefined;
        const contents = applyPatch(source, patch);
        if (contents === false) throw new Error(`The patch does not fit ${path}.`);
        return { contents };
      });
    },
  };
}
