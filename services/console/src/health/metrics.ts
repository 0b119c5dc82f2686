import { Gauge, type Registry } from "prom-client";
import { type Health, problem, type Readings } from "../shapes/index.ts";

type Sample = [labels: Record<string, string>, value: number];

/** Gauges for the whole fleet. While the database is out of reach, only `onbook_problem` has samples. */
export function healthMetrics(registry: Registry, look: () => Promise<Health>): void {
  const gauge = (
    name: string,
    help: string,
    labelNames: string[],
    read: (health: Health) => Sample[],
  ): void => {
    const made: Gauge = new Gauge({
      name,
      help,
      labelNames,
      registers: [registry],
      async collect() {
        const samples = read(await look());
        made.reset();
        made.remove({});
        for (const [labels, value] of samples) made.set(labels, value);
      },
    });
  };
  const single = (name: string, help: string, read: (readings: Readings) => number): void =>
    gauge(name, help, [], ({ readings }) => (readings ? [[{}, read(readings)]] : []));
  const lag = (unit: "seconds" | "records"): void =>
    gauge(
      `onbook_consumer_lag_${unit}`,
      `How far a consumer is behind a topic, in ${unit}`,
      ["consumer", "topic"],
      ({ readings }) =>
        (readings?.lag ?? []).map((found) => [{ consumer: found.consumer, topic: found.topic }, found[unit]]),
    );

  gauge(
    "onbook_problem",
    "1 while the Health page shows a problem with this code",
    ["code"],
    ({ problems }) =>
      problem.shape.code.options.map((code) => [
        { code },
        Number(problems.some((found) => found.code === code)),
      ]),
  );
  lag("seconds");
  lag("records");
  single(
    "onbook_review_lag_seconds",
    "The age of the oldest live step without a verdict",
    (r) => r.reviews.seconds,
  );
  single("onbook_waiting_steps", "Live steps without a verdict", (r) => r.reviews.waitingSteps);
  single(
    "onbook_backlog_steps",
    "Steps of imports and replays without a verdict",
    (r) => r.reviews.backlogSteps,
  );
  single("onbook_live_runs", "Runs that have not ended", (r) => r.liveRuns);
  single("onbook_attention_runs", "Live runs that need attention", (r) => r.attentionRuns);
  single("onbook_coaches", "Coaches that are running", (r) => r.coaches.length);
  single(
    "onbook_open_dead_letters",
    "Dead letters of the last day that were not resent, up to 1,000",
    (r) => r.deadLetters,
  );
}
