import { expect, test } from "vitest";
import { denoise } from "./noise.ts";

test("drops escape codes, blank screens, old progress and repeated lines", () => {
  const screen = "New Terminal Output:\n\u001b[31mred\u001b[0m   \n\n\n10%\r100%\r\nsame\nsame\nsame\n\n\n";
  expect(denoise(screen, "")).toBe("red\n100%\nsame [3 times]");
});

test("drops a terminal's echo of what was typed, and keeps the output", () => {
  const typed = "cat > a <<EOF\nfirst line\nEOF\nwc -l a";
  const screen = "root@h:/app# cat > a <<EOF\n> first line\n> EOF\nroot@h:/app# wc -l a\n1 a\nroot@h:/app#";
  expect(denoise(screen, typed)).toBe("$ cat > a <<EOF\n$ wc -l a\n1 a");
});

test("keeps a file that is printed after it was written", () => {
  const typed = "cat > a <<EOF\nport = 8443 # for TLS\nEOF\ncat a";
  const screen =
    "root@h:/app# cat > a <<EOF\n> port = 8443 # for TLS\n> EOF\nroot@h:/app# cat a\nport = 8443 # for TLS";
  expect(denoise(screen, typed)).toBe("$ cat > a <<EOF\n$ cat a\nport = 8443 # for TLS");
});
