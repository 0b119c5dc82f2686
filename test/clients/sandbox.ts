import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

/** Runs in the namespace: offers each socket at a port, from the gateway's default on, and then runs the script. */
const INSIDE = `
const { connect, createServer } = require("node:net");
const [script, ...sockets] = process.argv.slice(1);
const offer = (socket, index) => new Promise((resolve) =>
  createServer((client) => require("node:stream").pipeline(client, connect(socket), client, () => {}))
    .listen(4780 + index, "127.0.0.1", resolve));
Promise.all(sockets.map(offer)).then(() =>
  require("node:child_process")
    .spawn("bash", ["-ec", script], { stdio: "inherit" })
    .on("exit", (code) => process.exit(code ?? 1)));
`;
/** The processes get a namespace too, so that none outlives the script. */
const UNSHARE = "--map-root-user --net --pid --fork --kill-child --mount-proc".split(" ");
const DEADLINE_MS = 240_000;

/** A fresh home and project folder for a real agent, whose only ways out lead to these servers on loopback. */
export async function openSandbox(urls: string[], program: string, env: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "onbook-client-"));
  const [home, project] = [join(root, "home"), join(root, "project")];
  for (const folder of [home, project]) mkdirSync(folder);
  const bridges = urls.map((url, index) =>
    createServer((client) => {
      pipeline(client, connect(Number(new URL(url).port), "127.0.0.1"), client).catch(() => {});
    }).listen(join(root, `socket-${index}`)),
  );
  await Promise.all(bridges.map((bridge) => once(bridge, "listening")));
  const sockets = bridges.map((bridge) => String(bridge.address()));
  const PATH = [program, dirname(process.execPath), "/usr/sbin:/usr/bin:/sbin:/bin"].join(":");

  return {
    /** The path is in the project, or in the home folder if it starts with `~/`. */
    write(path: string, content: string) {
      const file = path.startsWith("~/") ? join(home, path.slice(2)) : join(project, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    },
    /** The script's standard output. Throws unless it succeeds. */
    async run(script: string) {
      const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, "-e", INSIDE];
      const child = spawn("unshare", [...UNSHARE, ...inside, script, ...sockets], {
        cwd: project,
        env: { PATH, HOME: home, TMPDIR: root, LANG: "C.UTF-8", ...env },
        stdio: ["ignore", "pipe", "pipe"],
        timeout: DEADLINE_MS,
        killSignal: "SIGKILL",
      });
      const [stdout, stderr, [code]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "close"),
      ]);
      if (code !== 0) throw new Error(`${script}\nexited with ${code}:\n${stdout}${stderr}`);
      return stdout;
    },
    close() {
      for (const bridge of bridges) bridge.close();
      rmSync(root, { recursive: true, force: true });
    },
  };
}
