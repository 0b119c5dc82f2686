import { randomInt } from "node:crypto";
import { connect, createServer } from "node:net";
import { OnbookError } from "@onbook/service";

export const HOST = "127.0.0.1";

const handedOut = new Set<number>();

/**
 * A port from below the range that the system gives to outgoing connections. One from that range could be taken
 * while its server is down for a restart.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if ((await refusal(port)) === null) return port;
  }
}

export async function requireFree(name: string, ports: number[]): Promise<void> {
  for (const port of ports) {
    const code = await refusal(port);
    if (code === null) continue;
    const cause = code === "EADDRINUSE" ? "it is taken" : code;
    throw new OnbookError(
      `${name} cannot listen on ${HOST}:${port}: ${cause}. Free it or choose another (see --help).`,
    );
  }
}

export function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, HOST);
    socket.once("error", () => resolve(false));
    socket.once("connect", () => {
      socket.destroy();
      resolve(true);
    });
  });
}

function refusal(port: number): Promise<string | null> {
  return new Promise((resolve) => {
    const probe = createServer((socket) => socket.destroy());
    probe.once("error", (error: NodeJS.ErrnoException) => resolve(error.code ?? error.message));
    probe.listen(port, HOST, () => probe.close(() => resolve(null)));
  });
}
