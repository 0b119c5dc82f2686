// Finds the worst moment at which to strike a process.
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Stack } from "@onbook/infra";
import type { Call } from "../history.ts";
import type { Member } from "../rig/member.ts";
import { PARTITIONS } from "../rig/site.ts";
import { until } from "../rig/until.ts";
import { nextWrite, openTransactions } from "../segments.ts";
import { AIM_MS, PATIENCE_MS, type World } from "./blow.ts";

/** A transaction that stays open this long is the frozen coach's, and its commit is not on its way. */
const STUCK_MS = 1500;
/** How long streams go on after their gateway's SIGTERM. */
const STREAM_MS = 500;

/** Leaves the coach frozen, if it can with records written and their transaction not ended. */
export async function freezeInTransaction(stack: Stack, coach: Member): Promise<void> {
  const open = (): string[] => openTransactions(stack, "agent.reminders", PARTITIONS);
  for (const deadline = Date.now() + AIM_MS; ; coach.signal("SIGCONT")) {
    // The broker has the records before the coach hears so, and only then does it commit.
    await nextWrite(stack, "agent.reminders", PARTITIONS, deadline - Date.now());
    coach.signal("SIGSTOP");
    const seen = open();
    const ends = await until(STUCK_MS, () => !open().some((name) => seen.includes(name)));
    if (!ends || Date.now() > deadline) return;
  }
}

/** Leaves `onbook up` frozen, if it can about `delayMs` into an erasure. Resolves to the runs that are being erased. */
export async function freezeInErasure({ site }: World, up: Member, delayMs: number): Promise<string[]> {
  const { eraser } = await site.openLog();
  const pending = (): string[] =>
    eraser?.pending().flatMap(({ kind, runId }) => (kind === "forgotten" ? runId : [])) ?? [];
  for (let [deadline, ms] = [Date.now() + 2 * AIM_MS, delayMs]; ; ms /= 2) {
    await until(deadline - Date.now(), () => pending().length > 0, 20);
    await sleep(ms);
    up.signal("SIGSTOP");
    const erasing = pending();
    if (erasing.length > 0 || Date.now() > deadline) return erasing;
    up.signal("SIGCONT");
  }
}

/** As a load balancer does it: no new calls, and SIGTERM once those already sent have arrived. */
export async function drain({ history }: World, gateway: Member): Promise<void> {
  gateway.url = null;
  const isOnItsWay = (call: Call): boolean => call.gateway === gateway.name && !call.to && !call.upstream;
  await until(PATIENCE_MS, () => !history.calls.some(isOnItsWay));
  await gateway.end("SIGTERM");
}

/** Like `drain`, with streams held open at the provider until after the signal. */
export async function drainInStream(world: World, gateway: Member): Promise<void> {
  const signalled = new EventEmitter().setMaxListeners(0);
  world.stall = (call) => (call.gateway === gateway.name ? once(signalled, "past") : undefined);
  await until(AIM_MS, () => signalled.listenerCount("past") > 0);
  const ended = drain(world, gateway);
  await until(2 * PATIENCE_MS, () => gateway.isEnding);
  await sleep(STREAM_MS);
  world.stall = null;
  signalled.emit("past");
  await ended;
}
