import { type Context, messageOf, repeat, type Service } from "@onbook/service";
import type { Sql } from "@onbook/store";
import { Counter } from "prom-client";
import { type Alert, type WebhookBody, webhookBody } from "./alert.ts";
import { claimAlert, labelsOf, postponeAlert, settleAlert } from "./tables/alerts.ts";

const LOOK_EVERY_MS = 1000;
const ANSWER_MS = 10_000;
/** With the pause between looks, this bounds how many are sent in a second. */
const MOST_AT_A_TIME = 20;

/** Posts the alerts that are due, one at a time. One that fails is tried again later, and holds up no other. */
export function startWebhook(
  url: string,
  consoleUrl: string,
  sql: Sql,
  { logger, metrics }: Context,
): Service {
  const attempts = new Counter({
    name: "onbook_alerts_total",
    help: "Attempts to send an alert",
    labelNames: ["outcome"],
    registers: [metrics],
  });
  let stopping = false;

  const send = async (alert: Alert): Promise<boolean> => {
    const body = webhookBody(alert, await labelsOf(sql, alert), consoleUrl);
    try {
      await post(url, body);
    } catch (error) {
      attempts.inc({ outcome: "failed" });
      const seconds = await postponeAlert(sql, alert.id);
      const reason = messageOf((error as Error).cause ?? error);
      // The rest of a webhook's URL is usually its secret.
      logger.warn(`Cannot send an alert to ${new URL(url).host} (${reason}). Trying again in ${seconds} s.`);
      return false;
    }
    attempts.inc({ outcome: "sent" });
    await settleAlert(sql, alert.id);
    return true;
  };

  const sending = repeat(
    LOOK_EVERY_MS,
    async () => {
      for (let sent = 0; sent < MOST_AT_A_TIME && !stopping; sent++) {
        const alert = await claimAlert(sql);
        if (!alert || !(await send(alert))) return;
      }
    },
    (error) => logger.warn(`Cannot read the alerts that are due: ${messageOf(error)}`),
  );
  return {
    stop() {
      stopping = true;
      return sending.stop();
    },
  };
}

async function post(url: string, alert: WebhookBody): Promise<void> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", "idempotency-key": alert.id },
    body: JSON.stringify(alert),
    redirect: "manual",
    signal: AbortSignal.timeout(ANSWER_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}
