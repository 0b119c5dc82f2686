import { expect, test } from "vitest";
import { chooseSource } from "../support/provision.ts";

const machine = ({ env = {}, docker = false, missing = [] }) => ({
  env,
  dockerAnswers: () => docker,
  missingPrograms: () => missing,
});

test("variables come first, then Docker, then the launcher", () => {
  const env = { ONBOOK_TEST_KAFKA: "k", ONBOOK_TEST_REGISTRY: "r", ONBOOK_TEST_DATABASE: "d" };
  expect(chooseSource(machine({ env, docker: true }))).toEqual({
    kind: "variables",
    addresses: { kafka: "k", registry: "r", database: "d" },
  });
  expect(chooseSource(machine({ docker: true })).kind).toBe("containers");
  expect(chooseSource(machine({})).kind).toBe("launcher");
});

test("one variable of the three is a mistake, not a reason to use other services", () => {
  expect(() => chooseSource(machine({ env: { ONBOOK_TEST_KAFKA: "k" } }))).toThrow(
    "Set ONBOOK_TEST_REGISTRY and ONBOOK_TEST_DATABASE too",
  );
});

test("with no way to have the services, tests skip and say why, except under CI", () => {
  const missing = ["Maven"];
  expect(chooseSource(machine({ missing }))).toEqual({
    kind: "none",
    reason: expect.stringContaining("Maven"),
  });
  expect(() => chooseSource(machine({ missing, env: { CI: "true" } }))).toThrow(/Under CI.*Maven/);
});
