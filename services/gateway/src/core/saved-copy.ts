import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Settings } from "../settings.ts";

/** A draft that is this old was left by a gateway that was killed. */
const ABANDONED_MS = 10_000;

/** A JSON file in the data folder. It is only a fallback, so no call waits for it and no failure of it is one. */
export class SavedCopy {
  /** Resolves once the last `write` has ended. */
  written: Promise<void> = Promise.resolve();
  readonly #path: string;

  constructor({ data, prefix }: Pick<Settings, "data" | "prefix">, name: string) {
    this.#path = join(data, prefix ? `${name}-${prefix}.json` : `${name}.json`);
  }

  /** Undefined if there is none yet, or it is damaged. */
  read(): unknown {
    try {
      return JSON.parse(readFileSync(this.#path, "utf8"));
    } catch {
      return undefined;
    }
  }

  /** Gateways may share a data folder, so each writes a file of its own and moves it into place. */
  write(value: unknown): void {
    const [draft, text] = [`${this.#path}.${randomUUID()}`, JSON.stringify(value)];
    this.written = this.written
      .then(() => writeFile(draft, text))
      .then(() => rename(draft, this.#path))
      .catch(() => rm(draft, { force: true }))
      .then(() => this.#removeAbandonedDrafts())
      .catch(() => {});
  }

  /** They would pile up, and keep the text of orders that have since been forgotten. */
  async #removeAbandonedDrafts(): Promise<void> {
    const [folder, prefix] = [dirname(this.#path), `${basename(this.#path)}.`];
    for (const name of await readdir(folder)) {
      if (!name.startsWith(prefix) || !/^[\da-f-]{36}$/.test(name.slice(prefix.length))) continue;
      const draft = join(folder, name);
      if ((await stat(draft)).mtimeMs < Date.now() - ABANDONED_MS) await rm(draft, { force: true });
    }
  }
}
