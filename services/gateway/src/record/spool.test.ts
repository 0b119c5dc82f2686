import {
  appendFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeEvent } from "@onbook/schemas";
import { expect, onTestFinished, test, vi } from "vitest";
import { Spool } from "./spool.ts";

vi.mock("node:fs", { spy: true });

function given(maxBytes = 2 ** 30) {
  const root = mkdtempSync(join(tmpdir(), "onbook-spool-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const told: string[] = [];
  const open = () =>
    new Spool(root, maxBytes, {
      dropped: (count, reason) => told.push(`${count} ${reason}`),
      unsaved: (detail) => told.push(detail),
    });
  const files = (slot: number) =>
    readdirSync(join(root, `${slot}`))
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => join(root, `${slot}`, name));
  return { root, open, told, files };
}

function fill(spool: Spool, ...reasons: string[]) {
  for (const reason of reasons) spool.append(makeEvent("RunEnded", { runId: "r", at: 1, reason }));
  return spool;
}

function drain(spool: Spool) {
  const reasons: string[] = [];
  for (let batch = spool.peek(); batch; batch = spool.peek()) {
    reasons.push(...batch.map((event) => ("reason" in event ? String(event.reason) : "")));
    spool.shift();
  }
  expect([spool.count, spool.bytes]).toEqual([0, 0]);
  return reasons;
}

test("gives back a long backlog in order, across a restart, and leaves no file", () => {
  const { open, files } = given();
  const reasons = Array.from({ length: 50 }, (_, index) => `${index}\n\0\ud800${"x".repeat(100_000)}`);
  fill(open(), ...reasons.slice(0, 25)).close();
  expect(statSync(files(0)[0] ?? "").mode & 0o077).toBe(0);
  const spool = fill(open(), ...reasons.slice(25));
  expect(spool.count).toBe(50);
  expect(drain(spool)).toEqual(reasons);
  expect(files(0)).toEqual([]);
});

test("passes over a line that a crash cut short, and counts a damaged one", () => {
  const { open, files, told } = given();
  fill(open(), "a").close();
  appendFileSync(files(0)[0] ?? "", 'garbage\n{"type":"Unknown"}\n{"type":"RunEn');
  expect(drain(fill(open(), "b"))).toEqual(["a", "b"]);
  expect(told).toEqual(["2 disk"]);
});

test("keeps two gateways apart in one folder, until one is gone", () => {
  const { open } = given();
  const [first, second] = [fill(open(), "first"), fill(open(), "second")];
  first.adopt();
  expect(drain(first)).toEqual(["first"]);
  second.close();
  first.adopt();
  expect(drain(first)).toEqual(["second"]);
  expect(drain(open())).toEqual([]);
});

test("drops and counts what is past its limit, and takes events again when there is room", () => {
  const { open, told } = given(120);
  const spool = fill(open(), "a", "b", "c");
  expect([drain(spool), told]).toEqual([["a", "b"], ["1 spool_full"]]);
  expect(drain(fill(spool, "d"))).toEqual(["d"]);
});

test("on a full disk says so, keeps events in memory, and damages nothing", async () => {
  const fs = await vi.importActual<typeof import("node:fs")>("node:fs");
  const { open, told } = given();
  const tear = (spool: Spool) => {
    vi.mocked(appendFileSync).mockImplementationOnce((file, line) => {
      fs.writeSync(file as number, (line as Buffer).subarray(0, 10));
      throw new Error("ENOSPC: no space left on device");
    });
    return fill(spool, "torn");
  };
  const spool = fill(tear(fill(open(), "a")), "b");
  expect(told).toEqual([expect.stringMatching(/^Cannot write to .*ENOSPC/)]);
  expect(drain(spool)).toEqual(["a", "torn", "b"]);

  tear(fill(spool, "c")).close();
  expect(told.at(-1)).toBe("1 disk");
  expect(drain(open())).toEqual(["c"]);
});

test("a disk that stays full is a fault until it has room, and gathers no empty files", async () => {
  const { open, files } = given();
  const spool = open();
  const refuse = (): never => {
    throw new Error("ENOSPC: no space left on device");
  };
  const writers = [vi.mocked(appendFileSync), vi.mocked(writeFileSync)];
  const mend = () => writers.map((writer) => writer.mockReset());
  onTestFinished(() => void mend());
  for (const writer of writers) writer.mockImplementation(refuse);
  const large = Array.from({ length: 40 }, () => "x".repeat(2 ** 20));
  expect(fill(spool, ...large).diskFault()).toMatch(/ENOSPC/);
  await vi.waitFor(() => expect(files(0)).toEqual([]));
  mend();
  expect([spool.diskFault(), drain(spool).length]).toEqual([null, 31]);
});

test("names the folder that it cannot use", () => {
  const { root, open } = given();
  writeFileSync(join(root, "0"), "");
  expect(open).toThrow(`Cannot keep the spool in ${root}`);
});

test("a forgotten run's events leave the files, and the others keep their order", () => {
  const { open, files, told } = given();
  const spool = fill(open(), "first");
  spool.append(makeEvent("RunEnded", { runId: "gone", at: 1, reason: "secret" }));
  fill(spool, "second").remove((runId) => runId === "gone");
  expect(
    files(0)
      .map((file) => readFileSync(file, "utf8"))
      .join(),
  ).not.toContain("secret");
  fill(spool, "third").close();
  expect([drain(open()), told]).toEqual([["first", "second", "third"], []]);
});
