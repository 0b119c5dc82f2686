import type { Bell } from "../waiting.ts";
import type { LogFile } from "./file.ts";

/** Gathers the writes of one turn of the event loop into one transaction, so that they share one fsync. */
export class GroupCommitter {
  private open: { writes: (() => unknown)[]; results: Promise<unknown[]> } | null = null;

  constructor(
    private readonly file: LogFile,
    private readonly changed: Bell,
  ) {}

  /** If one write throws, all that share its transaction fail. */
  async write<R>(work: () => R): Promise<R> {
    this.open ??= { writes: [], results: this.commitSoon() };
    const index = this.open.writes.push(work) - 1;
    return (await this.open.results)[index] as R;
  }

  private async commitSoon(): Promise<unknown[]> {
    await new Promise(setImmediate);
    const writes = this.open?.writes ?? [];
    this.open = null;
    const results = this.file.transaction(() => writes.map((work) => work()));
    this.changed.ring();
    return results;
  }
}
