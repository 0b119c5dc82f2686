import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { promisify } from "node:util";

const CLIENT = "packages/client/src";
const SCHEMAS = "schemas/src";
const FLAGS = `--ignoreConfig --declaration --emitDeclarationOnly --noCheck --noResolve
  --target es2023 --module nodenext --rootDir .`.split(/\s+/);

/**
 * Writes the library's types into `folder`, side by side, and returns their file names.
 * They may import only each other and the events' types, so that users need no other package's.
 */
export async function writeDeclarations(root: string, folder: string): Promise<string[]> {
  const emitted = await mkdtemp(join(tmpdir(), "onbook-types-"));
  try {
    const sources = [`${SCHEMAS}/types.ts`];
    for (const parent of [CLIENT, `${SCHEMAS}/generated`]) {
      const names = (await readdir(join(root, parent))).filter((name) => /(?<!\.test)\.ts$/.test(name));
      sources.push(...names.map((name) => `${parent}/${name}`));
    }
    const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
    await promisify(execFile)(process.execPath, [tsc, ...FLAGS, "--outDir", emitted, ...sources], {
      cwd: root,
    }).catch((error) => Promise.reject(new Error(`tsc cannot write the library's types:\n${error.stdout}`)));

    await mkdir(folder, { recursive: true });
    const reached = new Set([`${CLIENT}/index.ts`]);
    for (const source of reached) {
      const text = await readFile(join(emitted, source.replace(/\.ts$/, ".d.ts")), "utf8");
      const relinked = text.replace(/(?<=from "|import\(")[^"]+(?="[;)])/g, (specifier) => {
        const target =
          specifier === "@onbook/schemas" ? sources[0] : posix.join(posix.dirname(source), specifier);
        if (!target || !sources.includes(target)) {
          throw new Error(`The public types in ${source} depend on ${specifier}, which users do not get.`);
        }
        reached.add(target);
        return `./${nameOf(target)}.js`;
      });
      await writeFile(join(folder, `${nameOf(source)}.d.ts`), relinked);
    }
    return [...reached].map((source) => `${nameOf(source)}.d.ts`);
  } finally {
    await rm(emitted, { recursive: true, force: true });
  }
}

function nameOf(source: string): string {
  return (source.startsWith(SCHEMAS) ? "schemas-" : "") + posix.basename(source, ".ts");
}
