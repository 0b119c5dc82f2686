import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  type Rebuilt,
  rebuildShare,
  rebuild as rebuildTables,
  type Share,
  type Verification,
  verify,
} from "@onbook/projector";
import { type Context, OnbookError, setting, toggle } from "@onbook/service";
import { shortfall } from "@onbook/store";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, ConsoleUnreachable, consoleClientSettings } from "../console-client.ts";
import { counted, print, printJson, printTable, progressBar } from "../output.ts";
import { DataInUse, DEFAULT_DATA, LOG_FILE, openLogIn, openTablesIn } from "../serve/embedded.ts";
import { isRemote, type LogAndDatabase, openRemote, remoteSettings } from "../serve/remote.ts";
import { runShares, shareSettings } from "../serve/shares.ts";
import { type Defer, withTeardown } from "../serve/teardown.ts";

type Report = Verification | Rebuilt;
type OnProgress = (done: number, total: number) => void;

const MOST_SHOWN = 50;

const rebuildSettings = consoleClientSettings.extend({
  verify: setting(toggle.prefault(false), {
    help: "only compare the live tables with the log; exit 1 if they differ",
  }),
  data: setting(z.string().min(1).optional(), {
    value: "DIR",
    help: "an embedded data folder that is not in use",
  }),
  ...shareSettings.shape,
  ...jsonSetting,
  ...remoteSettings.shape,
});
type Settings = z.output<typeof rebuildSettings>;

export const rebuild = defineCommand({
  name: "rebuild",
  summary: "make the tables again from the log: on --kafka, in --data, or through the console at --url",
  settings: rebuildSettings,
  async run(settings, _operands, context) {
    const { share, processes } = settings;
    if ((share || processes > 1) && (settings.verify || !isRemote(settings))) {
      throw new OnbookError(
        `${share ? "--share" : "--processes"} is for a rebuild with --kafka, --registry and --database, without --verify.`,
      );
    }
    if (share) return doShare(settings, share, context);
    const bar = progressBar(settings.verify ? "Verifying" : "Rebuilding");
    const report = await carryOut(settings, context, bar.update).finally(bar.stop);
    if (settings.json) printJson(report);
    else show(report);
    return "differences" in report && report.differences.length > 0 ? 1 : 0;
  },
});

async function doShare(settings: Settings, share: Share, context: Context): Promise<number> {
  const bar = progressBar("Rebuilding");
  // The process that started this one shows the progress of all.
  const onProgress = settings.processes > 1 ? () => {} : bar.update;
  const partitions = await withTeardown(context.logger, async (defer) =>
    rebuildShare({ ...(await openRemote(settings, context, defer)), onProgress }, share),
  ).finally(bar.stop);
  if (settings.json) printJson({ partitions });
  else
    print(
      `Projected ${counted(partitions.length, "partition")}. Once every share is done, run onbook rebuild.`,
    );
  return 0;
}

/** Embedded tables open in one process only, so a running Onbook is asked to do the work. */
async function carryOut(settings: Settings, context: Context, onProgress: OnProgress): Promise<Report> {
  const here = (open: (defer: Defer) => Promise<LogAndDatabase>): Promise<Report> =>
    withTeardown<Report>(context.logger, async (defer) => {
      const job = { ...(await open(defer)), onProgress };
      if (settings.verify) return verify(job);
      const processes = Math.min(settings.processes, job.log.partitions);
      return rebuildTables(job, processes > 1 ? () => runShares(processes) : undefined);
    });
  const inFolder = (data: string): Promise<Report> =>
    here(async (defer) => {
      if (!existsSync(join(data, LOG_FILE)))
        throw new OnbookError(`${data} holds no embedded log. Check --data.`);
      const log = await openLogIn(data, settings.partitions, context, defer);
      return { log, database: await openTablesIn(data, log, context, defer) };
    });

  if (isRemote(settings)) return here((defer) => openRemote(settings, context, defer));
  try {
    return await (settings.data === undefined
      ? throughConsole(settings, onProgress)
      : inFolder(settings.data));
  } catch (error) {
    if (error instanceof DataInUse) return throughConsole(settings, onProgress);
    if (error instanceof ConsoleUnreachable && existsSync(join(DEFAULT_DATA, LOG_FILE)))
      return inFolder(DEFAULT_DATA);
    throw error;
  }
}

async function throughConsole(settings: Settings, onProgress: OnProgress): Promise<Report> {
  type Message = { done: number; total: number } | { report: Report } | { error: string };
  const query = { verify: settings.verify };
  for await (const message of new ConsoleClient(settings).stream<Message>("POST", "/api/rebuild", query)) {
    if ("report" in message) return message.report;
    if ("error" in message) throw new OnbookError(message.error);
    onProgress(message.done, message.total);
  }
  throw new OnbookError(
    "The console stopped before the rebuild was done. Run onbook rebuild again to resume it.",
  );
}

function show(report: Report): void {
  const read = counted(shortfall({}, report.offsets), "offset");
  if (!("differences" in report)) {
    const resumed = report.resumedAt > 0 ? `, resuming at ${report.resumedAt.toLocaleString("en-US")}` : "";
    print(`Rebuilt the tables from ${read} of the log${resumed}, and switched to them.`);
  } else if (report.differences.length === 0) {
    print(`The live tables match the log: ${counted(report.rows, "row")} at ${read}, no differences.`);
  } else {
    const shown = report.differences.slice(0, MOST_SHOWN);
    printTable(
      ["TABLE", "RUN OR KEY", "LIVE ROWS", "FROM THE LOG"],
      shown.map(({ table, key, liveRows, rebuiltRows }) => [table, key, liveRows, rebuiltRows]),
    );
    print(
      `${counted(report.differences.length, "difference")}. Equal counts mean that values differ. Run onbook rebuild.`,
    );
  }
  if (report.keptRuns > 0) {
    const fate = "differences" in report ? "were not compared" : "were kept as the live tables had them";
    print(`Kafka has deleted records of ${counted(report.keptRuns, "run")}, whose rows ${fate}.`);
  }
}
