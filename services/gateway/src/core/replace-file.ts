import { rename, writeFile } from "node:fs/promises";

/** Gateways may share a data folder, so each writes a file of its own and moves it into place. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}`;
  await writeFile(draft, text);
  await rename(draft, path);
}
