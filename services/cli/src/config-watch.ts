import { readFileSync } from "node:fs";

const POLL_MS = 500;

/**
 * Gives a function that registers listeners for changes to a file. The text is compared, and not the file's time, so it
 * makes no difference whether an edit rewrites the file, replaces it or moves a symbolic link, as Kubernetes does.
 */
export function watchText(path: string): (listener: () => void) => void {
  const read = (): string | null => {
    try {
      return readFileSync(path, "latin1");
    } catch {
      return null;
    }
  };
  const atStart = read();
  return (listener) => {
    let seen = atStart;
    setInterval(() => {
      const text = read();
      if (text === seen) return;
      seen = text;
      listener();
    }, POLL_MS).unref();
  };
}
