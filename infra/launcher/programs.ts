import { execFile, spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { OnbookError } from "@onbook/service";
import { isDownloaded } from "./downloads.ts";

export interface Account {
  uid: number;
  gid: number;
}

export const LOCALE = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
const OLDEST_JAVA = 17;
const DEBIAN_POSTGRES = "/usr/lib/postgresql";

/** Servers see none of the user's keys, and none of the PG* and QUARKUS_* variables that would reconfigure them. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, LC_ALL: LOCALE };
}

/** What the launcher needs and this machine lacks. Empty when it can run. */
export function missingPrograms(): string[] {
  if (process.platform === "win32") return ["Linux, macOS or WSL"];
  const java = Number(/^\S+ (\d+)/.exec(outputOf("java", "--version"))?.[1] ?? 0);
  return [
    ...(java >= OLDEST_JAVA ? [] : [`Java ${OLDEST_JAVA} or later`]),
    ...(isDownloaded() || holderOf("mvn", searchPath()) ? [] : ["Maven"]),
    ...(postgresFolder() ? [] : ["the Postgres server programs"]),
  ];
}

/** The folder of `initdb`. Debian keeps it off the PATH. */
export function postgresFolder(): string | undefined {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const debian = versions.sort((a, b) => Number(b) - Number(a)).map((v) => join(DEBIAN_POSTGRES, v, "bin"));
  return holderOf("initdb", [...searchPath(), outputOf("pg_config", "--bindir"), ...debian]);
}

/** Who runs Postgres, which refuses to run as root. Undefined for any other user, who runs it as themselves. */
export function postgresAccount(): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const user = outputOf("id", "-u", "postgres") ? "postgres" : "nobody";
  return { uid: Number(outputOf("id", "-u", user)), gid: Number(outputOf("id", "-g", user)) };
}

/** Runs a server's set-up program to its end. */
export async function prepare(
  what: string,
  [program, ...args]: [string, ...string[]],
  options: Partial<Account> & { cwd: string },
): Promise<void> {
  try {
    await promisify(execFile)(program, args, { ...options, env: cleanEnvironment() });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new OnbookError(`Cannot ${what} in ${options.cwd}: ${(stderr || message).trim().split("\n")[0]}`);
  }
}

function searchPath(): string[] {
  return (process.env.PATH ?? "").split(delimiter);
}

function holderOf(program: string, folders: string[]): string | undefined {
  const found = folders.find((folder) => folder && existsSync(join(folder, program)));
  // A link on the PATH may lack the programs that stand beside its target.
  return found && dirname(realpathSync(join(found, program)));
}

/** Empty if the program is missing or fails. */
function outputOf(program: string, ...args: string[]): string {
  const { status, stdout } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}
