import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "../settings.ts";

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
      .catch(() => {});
  }
}
