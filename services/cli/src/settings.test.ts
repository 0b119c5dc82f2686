import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { port, setting, toggle } from "@onbook/service";
import { Command } from "commander";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { optionsOf, readConfig, resolve } from "./settings.ts";

const settings = z.object({
  gatewayPort: setting(port.prefault(4780), { value: "PORT", help: "" }),
  mask: setting(z.array(z.string()).prefault([]), { value: "REGEX", repeat: true, help: "" }),
  demo: setting(toggle.prefault(false), { help: "" }),
});
const given = (flags = {}, env = {}, values = {}) =>
  resolve(settings, { flags, env, config: { path: "c.json", values } });

function config(text: string) {
  const folder = mkdtempSync(join(tmpdir(), "onbook-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "c.json"), text);
  return readConfig(join(folder, "c.json"), new Set(["demo"]))?.values;
}

test("a flag beats a variable, which beats the file, and an empty variable is unset", () => {
  const [env, file] = [{ ONBOOK_GATEWAY_PORT: "2" }, { gatewayPort: 3 }];
  const all = [
    given({ gatewayPort: "1" }, env, file),
    given({}, env, file),
    given({}, { ONBOOK_GATEWAY_PORT: "" }, file),
    given(),
  ];
  expect(all.map((found) => found.gatewayPort)).toEqual([1, 2, 3, 4780]);
});

test("a flag or a config key that takes one value is refused when it is given twice", () => {
  const parse = (line: string) =>
    optionsOf(settings)
      .reduce((command, option) => command.addOption(option), new Command())
      .parse(line.split(" "), { from: "user" })
      .opts();
  expect(parse("--mask a --demo --gateway-port 1 --mask b --demo")).toEqual({
    mask: ["a", "b"],
    demo: true,
    gatewayPort: "1",
  });
  expect(() => parse("--gateway-port 1 --gateway-port=2")).toThrow("--gateway-port is given twice");
  expect(() => config('{"demo": true, "demo": false}')).toThrow('c.json: "demo" is given twice');
});

test("a variable holds one value of a list, or a JSON array", () => {
  expect(given({}, { ONBOOK_MASK: "[a-z]{1,3}" }).mask).toEqual(["[a-z]{1,3}"]);
  expect(given({}, { ONBOOK_MASK: '["a","b"]' }).mask).toEqual(["a", "b"]);
});

test("an error names the place that the value came from", () => {
  expect(() => given({ gatewayPort: "70000" })).toThrow(
    "--gateway-port must be a whole number from 0 to 65535.",
  );
  expect(() => given({}, { ONBOOK_DEMO: "perhaps" })).toThrow("ONBOOK_DEMO must be true or false.");
  expect(() => given({}, {}, { gatewayPort: [] })).toThrow('c.json: "gatewayPort" must be a number.');
});

test("a config file may have a byte-order mark and CRLF, but no unknown key", () => {
  expect(config('\ufeff{\r\n"demo": true\r\n}\r\n')).toEqual({ demo: true });
  expect(() => config('{"dem": true}')).toThrow(/c\.json: "dem" is not a setting/);
  expect(() => config("[]")).toThrow(/must hold a JSON object/);
  expect(() => config('{"demo" true}')).toThrow(
    /c\.json: cannot be read as a JSON config file \(.*position 8/,
  );
});
