import { readdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Metafile } from "esbuild";

/** The licence of every library that has code in these bundles. A library without one fails the build. */
export async function noticesOf(root: string, bundles: Metafile[]): Promise<string> {
  const inputs = bundles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((out) => Object.keys(out.inputs)),
  );
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = await Promise.all([...folders].map((folder) => noticeOf(resolve(root, folder))));
  return ["Onbook's bundle includes these libraries.\n", ...notices.sort()].join(`\n${"-".repeat(80)}\n`);
}

async function noticeOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
  const files = await readdir(folder);
  const read = (names: RegExp): Promise<string[]> =>
    Promise.all(files.filter((file) => names.test(file)).map((file) => readFile(join(folder, file), "utf8")));
  let texts = await read(/^(?:licen[cs]e|notice|copying)/i);
  // Some libraries end their README with the licence instead.
  if (texts.length === 0)
    texts = (await read(/^readme/i)).flatMap((text) => /^#+ licen[cs]e.*/ims.exec(text) ?? []);
  // The Unlicense asks for no notice.
  if (texts.length === 0 && license !== "Unlicense")
    throw new Error(`${name} is bundled, and has no licence to ship with it.`);
  return [`${name} ${version} (${license})\n`, ...texts].join("\n");
}
