import type { Json } from "../../support/provider/index.ts";
import type { History, Order } from "../history.ts";
import type { Fleet } from "../rig/fleet.ts";
import { until } from "../rig/until.ts";
import { consoleTokenOf } from "./tokens.ts";

/** Past the longest that the console waits for an erasure. */
const REQUEST_MS = 45_000;
const RETRY_MS = 400;
/** How long an operator goes on asking once the load has ended, and with it the faults. */
const PATIENCE_MS = 90_000;

export interface Answer {
  /** 0 if the console was out of reach. */
  status: number;
  text: string;
  /** Null unless the status is 200. */
  body: Json;
}

/** People at the console, who ask again until they are told that it is done. */
export class Operator {
  readonly #fleet: Fleet;
  readonly #history: History;
  #givesUpAt = Number.POSITIVE_INFINITY;

  constructor(fleet: Fleet, history: History, stopped: AbortSignal) {
    this.#fleet = fleet;
    this.#history = history;
    stopped.addEventListener("abort", () => {
      this.#givesUpAt = Date.now() + PATIENCE_MS;
    });
  }

  /** One request, with a team's token or, for null, the fleet's. */
  async ask(team: string | null, method: string, path: string, body?: object): Promise<Answer> {
    const url = this.#fleet.consoleUrl;
    if (!url) return { status: 0, text: "", body: null };
    const headers = {
      "x-onbook-token": consoleTokenOf(team),
      ...(body && { "content-type": "application/json" }),
    };
    try {
      const signal = AbortSignal.timeout(REQUEST_MS);
      const response = await fetch(`${url}/api${path}`, {
        method,
        headers,
        body: JSON.stringify(body),
        signal,
      });
      const text = await response.text();
      return { status: response.status, text, body: response.status === 200 ? JSON.parse(text) : null };
    } catch {
      return { status: 0, text: "", body: null };
    }
  }

  /** Repeats an attempt until it gives something. Null if it never does. */
  async persist<T>(attempt: () => Promise<T | null | undefined | false>): Promise<T | null> {
    let result: T | null = null;
    const isOver = async (): Promise<boolean> => {
      result = (await attempt()) || null;
      return result !== null || Date.now() > this.#givesUpAt;
    };
    await until(Number.POSITIVE_INFINITY, isOver, RETRY_MS);
    return result;
  }

  /** Like `persist`, and records the order. */
  async order<T>(
    what: Pick<Order, "kind" | "subject" | "team">,
    attempt: () => Promise<T | null | undefined | false>,
  ): Promise<T | null> {
    const order: Order = { ...what, from: Date.now(), to: null };
    this.#history.orders.push(order);
    const result = await this.persist(attempt);
    if (result !== null) order.to = Date.now();
    return result;
  }

  /** Resolves once the tables have the run. */
  async findRun(team: string | null, runId: string): Promise<boolean> {
    return (await this.persist(async () => (await this.ask(team, "GET", `/runs/${runId}`)).body)) !== null;
  }

  /** Whether the console says that the run's text is gone. */
  async forgets(team: string | null, path: string, body: object = {}): Promise<boolean> {
    const answer = await this.ask(team, "POST", path, { ...body, wait: true });
    return answer.body?.runs.length > 0 && answer.body.erasure.waitingFor.length === 0;
  }
}
