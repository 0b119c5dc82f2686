import { access, constants, stat, statfs } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Health } from "@onbook/console";
import { checkKafka } from "@onbook/log";
import { checkModel, memorySettings } from "@onbook/memory";
import { type Context, messageOf, OnbookError, oneLine } from "@onbook/service";
import { checkPostgres, schemaFor } from "@onbook/store";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, ConsoleUnreachable, consoleClientSettings } from "../console-client.ts";
import { print, printJson } from "../output.ts";
import { dataSettings } from "../serve/embedded.ts";
import { isRemote, remoteSettings } from "../serve/remote.ts";

interface Finding {
  check: string;
  level: "ok" | "warning" | "error" | "skipped";
  /** One line, which says what to do if anything is wrong. */
  message: string;
}

const LOW_DISK_BYTES = 1e9;
const CONSOLE_PATIENCE_MS = 15_000;

const doctorSettings = z.object({
  ...dataSettings.shape,
  ...remoteSettings.shape,
  ...memorySettings.shape,
  ...consoleClientSettings.shape,
  ...jsonSetting,
});
type Settings = z.output<typeof doctorSettings>;

export const doctor = defineCommand({
  name: "doctor",
  summary: "check the broker, registry, database, retention, memory model and a running Onbook",
  settings: doctorSettings,
  async run(settings, _operands, context) {
    const checks = [
      attempt("data", () => checkData(settings.data)),
      ...(isRemote(settings) ? checkRemote(settings, context) : []),
      attempt(
        "model",
        async () => ({ message: `${await checkModel(settings, process.env)}.` }),
        " Check --memory-model, --memory-url and the provider's key.",
      ),
      checkRunning(settings),
    ];
    const findings = (await Promise.all(checks)).flat();
    if (settings.json) printJson({ findings });
    else
      for (const { level, check, message } of findings)
        print(level.padEnd(9) + check.padEnd(11) + oneLine(message, 1000));
    return findings.some((finding) => finding.level === "error") ? 1 : 0;
  },
});

/** A check that throws has found an error. `advice` is added where its message names no flag to change. */
async function attempt(
  check: string,
  work: () => Promise<Pick<Finding, "message"> & Partial<Finding>>,
  advice = "",
): Promise<Finding[]> {
  try {
    return [{ check, level: "ok", ...(await work()) }];
  } catch (error) {
    const message = messageOf(error);
    return [
      {
        check,
        level: "error",
        message: !advice || / --\w/.test(message) ? message : message.replace(/\.?$/, ".") + advice,
      },
    ];
  }
}

function checkRemote(settings: Settings, context: Context): Promise<Finding[]>[] {
  const { kafka, database, prefix } = settings;
  const missing = (flag: string): OnbookError =>
    new OnbookError(`On Kafka, Onbook needs --kafka, --registry and --database. Add ${flag}.`);
  return [
    kafka ? checkKafka(settings) : attempt("kafka", () => Promise.reject(missing("--kafka"))),
    attempt("database", async () => {
      if (!database) throw missing("--database");
      return { message: await checkPostgres(database, schemaFor(prefix), context) };
    }),
  ];
}

/** The folder is made on start, so until then it is the nearest one above that must have room. */
async function checkData(data: string): Promise<Pick<Finding, "level" | "message">> {
  let folder = resolve(data);
  while (!(await stat(folder).catch(() => null)) && folder !== dirname(folder)) folder = dirname(folder);
  const writable = await access(folder, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!writable || !(await stat(folder)).isDirectory()) {
    throw new OnbookError(`${folder} is not a folder that this user can write to. Change --data.`);
  }
  const { bavail, bsize } = await statfs(folder);
  const room = `${data} can be written, with ${((bavail * bsize) / 1e9).toFixed(1)} GB free.`;
  if (bavail * bsize >= LOW_DISK_BYTES) return { level: "ok", message: room };
  return { level: "warning", message: `${room} Make room, or change --data.` };
}

async function checkRunning(settings: Settings): Promise<Finding[]> {
  const check = "running";
  const silence = sleep(CONSOLE_PATIENCE_MS, undefined, { ref: false }).then(() =>
    Promise.reject(
      new OnbookError(
        `${settings.url} accepts a connection and does not answer. Check --url, or restart Onbook.`,
      ),
    ),
  );
  try {
    const { problems } = await Promise.race([
      new ConsoleClient(settings).get<Health>("/api/health"),
      silence,
    ]);
    if (problems.length === 0)
      return [{ check, level: "ok", message: `Onbook at ${settings.url} reports no problem.` }];
    return problems.map(({ level, message, fix }) => ({ check, level, message: `${message} ${fix}` }));
  } catch (error) {
    return [
      { check, level: error instanceof ConsoleUnreachable ? "skipped" : "error", message: messageOf(error) },
    ];
  }
}
