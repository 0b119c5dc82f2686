import { mkdir } from "node:fs/promises";
import { HOST } from "./ports.ts";
import { Server } from "./server.ts";

export function registryUrl(port: number): string {
  return `http://${HOST}:${port}/apis/ccompat/v6`;
}

export async function registryServer(folder: string, port: number, jar: string): Promise<Server> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return new Server({
    name: "The registry",
    folder,
    command: [
      "java",
      "-Xmx1g",
      // It is asked little, so the optimising compiler would only take CPU from the others as they start.
      "-XX:TieredStopAtLevel=1",
      `-Dquarkus.http.host=${HOST}`,
      `-Dquarkus.http.port=${port}`,
      // By default its schemas are in memory, and without them the log is unreadable. No delay survives `kill -9`.
      "-Dquarkus.datasource.jdbc.url=jdbc:h2:file:./registry;WRITE_DELAY=0",
      "-jar",
      jar,
    ],
    ports: [port],
    stopSignal: "SIGTERM",
    abortSignal: "SIGKILL",
    isReady: () => listsSubjects(port),
  });
}

async function listsSubjects(port: number): Promise<boolean> {
  try {
    const reply = await fetch(`${registryUrl(port)}/subjects`, { signal: AbortSignal.timeout(5000) });
    return Array.isArray(await reply.json());
  } catch {
    return false;
  }
}
