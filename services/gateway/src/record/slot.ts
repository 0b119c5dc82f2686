import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";

/** A numbered folder that one gateway holds at a time, so that several can share a data folder. */
export interface Slot {
  folder: string;
  release(): void;
}

export function takeFreeSlot(root: string): Slot {
  for (let number = 0; ; number++) {
    const slot = take(join(root, String(number)));
    if (slot) return slot;
  }
}

/** Lends out, one at a time, the slots that no running gateway holds. */
export function visitFreeSlots(root: string, visit: (folder: string) => void): void {
  for (const name of readdirSync(root).filter((name) => /^\d+$/.test(name))) {
    const slot = take(join(root, name));
    try {
      if (slot) visit(slot.folder);
    } finally {
      slot?.release();
    }
  }
}

/** Node has no file locks. SQLite takes real ones, which the system frees when a process is killed. */
function take(folder: string): Slot | null {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = new Sqlite(join(folder, "lock"), { timeout: 0 });
  try {
    lock.exec("pragma journal_mode = off; begin exclusive");
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code === "SQLITE_BUSY") return null;
    throw error;
  }
  return { folder, release: () => void lock.close() };
}
