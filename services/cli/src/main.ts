import { configuredProxy, createContext, OnbookError, oneLine, printable, setting } from "@onbook/service";
import { Command as Program } from "commander";
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import type { Command } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { watchText } from "./config-watch.ts";
import { optionsOf, readConfig, resolve, type Sources } from "./settings.ts";

const common = z.object({
  config: setting(z.string().optional(), { value: "FILE", help: "a JSON file of settings" }),
  logLevel: setting(z.enum(["debug", "info", "warn", "error", "silent"]).prefault("info"), {
    value: "LEVEL",
    help: "debug, info, warn, error or silent",
  }),
});
const loadAll = (): Promise<Command[]> => Promise.all(Object.values(COMMANDS).map((load) => load()));

/** Gives a function that reads the file as it then is. */
async function configReader(path: string): Promise<() => Sources["config"]> {
  const keys = (await loadAll()).flatMap((command) => Object.keys(command.settings.shape));
  return () => readConfig(path, new Set([...keys, "logLevel"]));
}

const [, named] = Object.entries(COMMANDS).find(([name]) => name === process.argv[2]) ?? [];
const program = new Program("onbook").description(manifest.description).version(manifest.version);
for (const command of named ? [await named()] : await loadAll()) {
  const sub = program.command(command.name).description(command.summary);
  if (command.operands) sub.arguments(command.operands);
  for (const option of [...optionsOf(command.settings), ...optionsOf(common)]) sub.addOption(option);
  sub.addHelpText(
    "after",
    "\nEach --some-flag is also the variable ONBOOK_SOME_FLAG and the config key someFlag.",
  );
  sub.action(async () => {
    const given = { flags: sub.opts(), env: process.env, config: undefined };
    const { config: path } = resolve(common, given);
    const config =
      path === undefined ? undefined : { read: await configReader(path), watch: watchText(path) };
    const sources = { ...given, config: config?.read() };
    const context = createContext(resolve(common, sources).logLevel);
    context.onConfigChange = (listener) =>
      config?.watch(() => listener(() => resolve(command.settings, { ...given, config: config.read() })));
    if (["http:", "https:"].some((protocol) => configuredProxy(protocol, process.env))) {
      (await import("@onbook/service/outgoing")).proxyGlobalFetch();
    }
    process.exitCode = (await command.run(resolve(command.settings, sources), sub.args, context)) ?? 0;
  });
}

// A reader such as `head` may leave early, which is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof OnbookError)) throw error;
  console.error(`onbook: ${printable(oneLine(error.message, 2000))}`);
  process.exitCode = 1;
}
// A client library may keep a socket or timer of a failed start alive. Output is flushed first.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
