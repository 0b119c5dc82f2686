import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, chown, mkdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { OnbookError } from "@onbook/service";
import pg from "pg";
import { HOST } from "./ports.ts";
import { type Account, LOCALE, postgresAccount, postgresFolder, prepare } from "./programs.ts";
import { Server } from "./server.ts";

export function databaseUrl(port: number): string {
  return `postgres://postgres@${HOST}:${port}/postgres`;
}

export async function postgresServer(folder: string, port: number): Promise<Server> {
  const program = (name: string): string => join(postgresFolder() ?? "", name);
  const account = postgresAccount();
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (account) await handOver(folder, account);

  if (!existsSync(join(folder, "data"))) {
    // An interrupted initdb must not pass for a database next time.
    await rm(join(folder, "draft"), { recursive: true, force: true });
    const options = ["-D", "draft", "-U", "postgres", "-A", "trust", "-E", "UTF8", `--locale=${LOCALE}`];
    await prepare("create a Postgres database", [program("initdb"), ...options], { ...account, cwd: folder });
    await rename(join(folder, "draft"), join(folder, "data"));
  }

  const settings = [
    `listen_addresses=${HOST}`,
    `port=${port}`,
    "unix_socket_directories=",
    "max_connections=300",
  ];
  return new Server({
    name: "Postgres",
    folder,
    command: [program("postgres"), "-D", "data", ...settings.flatMap((setting) => ["-c", setting])],
    ports: [port],
    account,
    // On SIGTERM it would wait for every client to leave.
    stopSignal: "SIGINT",
    abortSignal: "SIGQUIT",
    isReady: () => takesClients(port),
  });
}

async function takesClients(port: number): Promise<boolean> {
  const client = new pg.Client({
    connectionString: databaseUrl(port),
    ssl: false,
    connectionTimeoutMillis: 5000,
  });
  try {
    await client.connect();
    await client.end();
    return true;
  } catch {
    return false;
  }
}

/** Gives Postgres its folder, and a way through the launcher's own. Folders above that are not ours to open. */
async function handOver(folder: string, account: Account): Promise<void> {
  const data = dirname(folder);
  await chown(folder, account.uid, account.gid);
  await chmod(data, (await stat(data)).mode | 0o001);
  if (spawnSync("/bin/sh", ["-c", 'cd "$0"', folder], account).status !== 0) {
    throw new OnbookError(
      `Postgres will not run as root, and its account cannot reach ${data}. Choose a --data folder that other users can enter.`,
    );
  }
}
