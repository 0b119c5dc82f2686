import { describe, expect, test } from "vitest";
import { accessSettings, createAdmissionCheck, fingerprint } from "./access.ts";

const [ALICE, BOB] = ["alice-0123456789ab", "bob-0123456789abcd"];

test.each(["0.0.0.0", "::", "192.0.2.1", "127.example.com", "localhost.example.com"])(
  "refuses to listen on %s without a token",
  (host) => {
    expect(() => createAdmissionCheck({ host, token: [] })).toThrow(/needs --token/);
  },
);

test.each(["short", "sixteen letters and spaces", "0123456789abcdef/"])("refuses %j as a token", (token) => {
  expect(accessSettings.safeParse({ token: [token] }).success).toBe(false);
});

describe("by default", () => {
  const admit = createAdmissionCheck(accessSettings.parse({}));

  test.each([
    { host: "127.0.0.1:4781" },
    { host: "localhost" },
    { host: "[::1]:4781" },
    { host: "localhost:4781", origin: "http://localhost:4781" },
  ])("admits %j", (headers) => {
    expect(admit(headers, undefined)).toEqual({ owner: null });
  });

  test.each([
    {},
    { host: "rebound.example:4781" },
    { host: "localhost:4781", origin: "https://site.example" },
    { host: "localhost:4781", origin: "http://localhost:3000" },
    { host: "localhost:4781", origin: "null" },
  ])("refuses %j", (headers) => {
    expect(admit(headers, undefined)).toMatchObject({ status: 403 });
  });
});

describe("with tokens", () => {
  const admit = createAdmissionCheck({ host: "0.0.0.0", token: [ALICE, BOB] });

  test("names each caller without revealing its token", () => {
    const [alice, bob] = [ALICE, BOB].map((token) => admit({ host: "onbook.example" }, token));
    expect(alice).toEqual({ owner: expect.stringMatching(/^[0-9a-f]{32}$/) });
    expect(bob).toEqual({ owner: fingerprint(BOB) });
    expect(alice).not.toEqual(bob);
  });

  test.each([undefined, "", `${ALICE}x`, fingerprint(ALICE)])(
    "refuses %j, even from loopback",
    (presented) => {
      expect(admit({ host: "localhost" }, presented)).toMatchObject({ status: 401 });
    },
  );
});
