import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { INSTALLER_ENV } from "../support/installers.ts";

export const root = join(import.meta.dirname, "../..");

/** A PATH with this Node first, and without the checkout's own programs. */
export function pathWith(nodeFolder: string): string {
  const others = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.includes("node_modules"));
  return [nodeFolder, ...others].join(delimiter);
}

export async function run(nodeFolder: string, cwd: string, program: string, ...args: string[]) {
  const env = { ...INSTALLER_ENV, PATH: pathWith(nodeFolder) };
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
  return stdout;
}

/** Packing builds `dist`, which other tests are running from, so it is done in a copy of the checkout. */
async function copyOfCheckout(node: string, folder: string): Promise<string> {
  const copy = join(folder, "source");
  const listed = await run(node, root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  const files = listed.split("\0").filter((file) => file && existsSync(join(root, file)));
  await Promise.all(files.map((file) => cp(join(root, file), join(copy, file))));
  return copy;
}

/** Each returns what a user gives to `npm install`. */
export const SOURCES = {
  async tarball(node: string, folder: string): Promise<string> {
    const copy = await copyOfCheckout(node, folder);
    await symlink(join(root, "node_modules"), join(copy, "node_modules"), "junction");
    const printed = await run(node, copy, "npm", "pack", "--silent", "--pack-destination", folder);
    return join(folder, printed.trim().split("\n").at(-1));
  },

  async "git URL"(node: string, folder: string): Promise<string> {
    const copy = await copyOfCheckout(node, folder);
    const author = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
    for (const args of [["init"], ["add", "."], [...author, "commit", "--no-gpg-sign", "-m", "Copy"]]) {
      await run(node, copy, "git", ...args);
    }
    return `git+${pathToFileURL(copy)}`;
  },
};

/** A new project that depends on Onbook alone. */
export async function projectWith(source: string, node: string, folder: string): Promise<string> {
  const project = join(folder, "my project");
  await mkdir(project);
  await writeFile(join(project, "package.json"), '{"private":true,"type":"module"}');
  await run(node, project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
  return project;
}
