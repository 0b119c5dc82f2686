import assert from "node:assert/strict";
import { Agent, type Route } from "./agent.ts";
import { checkLog, published, TIMED_BYTES } from "./gateway.ts";
import { LITELLM_HEADERS, startLitellm } from "./litellm.ts";
import { portkeyHeaders, startPortkey } from "./portkey.ts";
import { atMost, median, printTable, quantile, type Target } from "./report.ts";
import { type Child, type Rig, until } from "./rig.ts";
import { printUsage, Usage } from "./usage.ts";

const OPEN = 500;
const CHUNKS = 200;
/** Runs that go side by side, until V8 has compiled the paths in use. */
const WARM_UP_RUNS = 20;
const LATENCY_ROUNDS = 10;

class Subject {
  readonly firstBytes: number[] = [];
  readonly usage = new Usage();
  calls = 0;

  constructor(
    readonly name: string,
    readonly route: Route,
    readonly proxy?: Child,
    readonly settled?: () => Promise<void>,
  ) {}

  /** One agent from its task on. Returns the times to the first byte of its calls of about 100 KB. */
  async run(name: string): Promise<number[]> {
    const agent = new Agent(name, this.route, true);
    const times: number[] = [];
    for (let bytes = agent.bytes; bytes < TIMED_BYTES[1]; bytes = agent.bytes) {
      const { firstByte } = await agent.stream();
      if (bytes > TIMED_BYTES[0]) times.push(firstByte);
    }
    this.calls += agent.steps;
    await agent.close();
    return times;
  }

  /** Opens the streams, and measures from when all are open until all have ended. */
  async crowd(name: string, provider: Child, chunks: number, usage: Usage): Promise<void> {
    await fetch(`${provider.url}/hold`);
    const agents = Array.from(
      { length: OPEN },
      (_, index) => new Agent(`${name}-${index}`, this.route, true),
    );
    let open = 0;
    const replies = Promise.all(agents.map((agent) => agent.stream(() => open++)));
    await Promise.race([until(`the streams of ${this.name}`, () => open === OPEN), replies]);
    await this.settled?.();
    await usage.during(this.proxy ? { proxy: this.proxy.pid, provider: provider.pid } : {}, async () => {
      await fetch(`${provider.url}/go?${chunks}`);
      for (const reply of await replies) assert.equal(reply.chunks, chunks + 1, "every chunk arrived");
      await this.settled?.();
    });
    this.calls += OPEN;
    await Promise.all(agents.map((agent) => agent.close()));
  }
}

/** Streamed replies through Onbook's gateway, Portkey's, LiteLLM's proxy and a bare pipe, in turns. */
export async function streams(rig: Rig): Promise<Target[]> {
  const { log } = await rig.open();
  const provider = await rig.standIn("streaming-provider");
  const [pipe, portkey, litellm, onbook] = await Promise.all([
    rig.standIn("pipe", provider.url),
    startPortkey(rig, true),
    startLitellm(rig, provider.url),
    rig.service("gateway", "--openai-upstream", provider.url, "--wait", "never", "--check", "auto"),
  ]);
  console.error("The proxies are up.");
  const direct = new Subject("no proxy", provider);
  const proxies = [
    new Subject("bare pipe", pipe, pipe),
    new Subject("Portkey", { url: portkey.url, headers: portkeyHeaders(provider.url) }, portkey),
    new Subject("LiteLLM", { url: litellm.url, headers: LITELLM_HEADERS }, litellm),
    new Subject("Onbook", onbook, onbook, () => published(onbook)),
  ];
  const subjects = [direct, ...proxies];

  for (const subject of subjects)
    await Promise.all(
      Array.from({ length: rig.sized(WARM_UP_RUNS) }, (_, run) => subject.run(`warm-up-${run}`)),
    );
  for (let round = 0; round < rig.sized(LATENCY_ROUNDS); round++) {
    for (const subject of subjects) subject.firstBytes.push(...(await subject.run(`alone-${round}`)));
  }
  const chunks = rig.sized(CHUNKS);
  for (const subject of proxies) {
    console.error(`${OPEN} streams through ${subject.name}`);
    await subject.crowd("warm-up-crowd", provider, Math.ceil(chunks / 10), new Usage());
    await subject.crowd("crowd", provider, chunks, subject.usage);
  }

  const ours = proxies[3];
  await checkLog(log, onbook, ours.calls);
  assert.equal(await onbook.metric("onbook_gateway_unparsed_bodies_total"), 0, "every stream was read");
  const added = ({ firstBytes }: Subject): number => median(firstBytes) - median(direct.firstBytes);
  const microseconds = ({ usage }: Subject): number => (1000 * usage.cpuMs.proxy) / (OPEN * chunks);
  printTable(
    subjects.map((subject) => ({
      through: subject.name,
      "first byte, median ms": median(subject.firstBytes),
      "added ms": added(subject),
      "p99 ms": quantile(subject.firstBytes, 0.99),
      "calls timed": subject.firstBytes.length,
      ...(subject.proxy && { "seconds for the crowd": subject.usage.elapsedMs / 1000 }),
    })),
  );
  printUsage(
    "for 1,000 chunks",
    proxies.map(({ name, usage }) => [name, usage, (OPEN * chunks) / 1000]),
  );
  return proxies.slice(0, 3).flatMap((peer) => {
    const times = peer.proxy === pipe ? 2 : 1;
    return [
      atMost(times, `streams: added ms to the first byte, against ${peer.name}`, added(ours), added(peer)),
      atMost(times, `streams: CPU µs a chunk, against ${peer.name}`, microseconds(ours), microseconds(peer)),
    ];
  });
}
