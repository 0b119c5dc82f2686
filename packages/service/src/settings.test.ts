import { expect, test } from "vitest";
import {
  amount,
  duration,
  flags,
  httpUrl,
  label,
  port,
  setting,
  splitLabel,
  timeout,
  toggle,
} from "./settings.ts";

const kinds = { amount, duration, httpUrl, label, port, timeout, toggle };

test.each([
  ["port", "4780", 4780],
  ["port", 0, 0],
  ["amount", "0.5", 0.5],
  ["toggle", "false", false],
  ["toggle", "1", true],
  ["duration", "500ms", 500],
  ["duration", "1.5m", 90_000],
  ["duration", "30d", 2_592_000_000],
  ["timeout", "24d", 2_073_600_000],
  ["httpUrl", "http://127.0.0.1:8081", "http://127.0.0.1:8081"],
])("reads the %s %j", (kind, input, value) => {
  expect(kinds[kind].parse(input)).toBe(value);
});

test.each([
  ["port", "65536", "from 0 to 65535"],
  ["port", "1.5", "whole number"],
  ["port", "http", "number"],
  ["amount", "-1", "at least 0"],
  ["amount", "Infinity", "at least 0"],
  ["toggle", "perhaps", "true or false"],
  ["duration", "30", "such as 500ms"],
  ["duration", 30, "such as 500ms"],
  ["timeout", "25d", "at most 24d"],
  ["httpUrl", "localhost:8081", "http://"],
  ["label", "=value", "KEY=VALUE"],
])("refuses the %s %j and says what it takes", (kind, input, message) => {
  expect(kinds[kind].safeParse(input).error?.issues[0].message).toContain(message);
});

test("a blank is not the number 0", () => {
  expect(port.safeParse(" ").success).toBe(false);
});

test("settings that share a kind keep their own help", () => {
  const declared = [setting(port, { help: "first" }), setting(port, { help: "second" })];
  expect(declared.map((schema) => flags.get(schema).help)).toEqual(["first", "second"]);
});

test("a label's value may hold an equals sign", () => {
  expect(splitLabel("query=a=b")).toEqual(["query", "a=b"]);
});
