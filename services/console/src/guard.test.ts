import { accessSettings } from "@onbook/service";
import { expect, test } from "vitest";
import { guard } from "./guard.ts";
import { consoleSettings } from "./settings.ts";

const [A, B] = ["a-0123456789abcdef", "b-0123456789abcdef"];
const guardOf = (given: object) => guard({ ...accessSettings.parse(given), ...consoleSettings.parse(given) });
const callerOf = (given: object, token?: string) =>
  guardOf(given).admit({ host: "localhost", "x-onbook-token": token });

test("an agent's token opens no console, even as the first --token", () => {
  for (const given of [
    { team: [`t=${A}`] },
    { team: [`t=${A}`], token: [A] },
    { team: [`t=${A}`], teamConsole: [`t=${B}`] },
  ])
    for (const token of [A, undefined]) expect(callerOf(given, token)).toMatchObject({ statusCode: 401 });
});

test("each token has its rights and its name", () => {
  expect(callerOf({ teamConsole: [`t=${A}`] }, A)).toEqual({ operator: "t", team: "t", mayAct: true });
  expect(callerOf({ consoleToken: [`ann=${A}`] }, A)).toEqual({ operator: "ann", team: null, mayAct: true });
  expect(callerOf({ token: [A], readToken: [B] }, B)).toEqual({
    operator: expect.stringMatching(/^token-[0-9a-f]{8}$/),
    team: null,
    mayAct: false,
  });
});

test.each([
  { team: [`t=${A}`, `u=${A}`] },
  { teamConsole: [`t=${A}`, `u=${A}`] },
  { team: [`t=${A}`], teamConsole: [`t=${A}`] },
  { team: [`t=${A}`], consoleToken: [`ann=${A}`] },
  { token: [A], teamConsole: [`t=${A}`] },
  { token: [B], teamConsole: [`t=${A}`], readToken: [A] },
])("refuses one token with two uses: %j", (given) => {
  expect(() => guardOf(given)).toThrow(/^[^=]+ have the same token/);
});
