import { PassThrough } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { Chunks } from "./chunks.ts";

test("hands on nothing while its taker is busy, and then the rest in order", async () => {
  const stream = new PassThrough();
  const taken: string[] = [];
  let free = (): void => {};
  const all = new Chunks(stream).handTo((chunk) => {
    if (taken.push(`${chunk}`) === 1) return new Promise((resolve) => (free = resolve));
  });
  for (const text of ["a", "b", "c"]) await turn(stream.write(text));
  stream.end();
  expect([taken, stream.isPaused()]).toEqual([["a"], true]);
  free();
  await all;
  expect(taken.join("")).toBe("abc");
});

test("gives what came before a failure, and then fails every time", async () => {
  const stream = new PassThrough();
  const chunks = new Chunks(stream);
  await turn(stream.write("a"));
  await turn(stream.destroy(new Error("broken")));
  expect(`${await chunks.next()}`).toBe("a");
  await expect(chunks.next()).rejects.toThrow("broken");
  await expect(chunks.handTo(() => {})).rejects.toThrow("broken");
});
