import { LIVE } from "@onbook/schemas";
import { oneLine } from "@onbook/service";
import ms from "ms";
import type { Problem, Readings } from "../shapes/index.ts";
import { clientProblems } from "./clients.ts";
import { fixFor } from "./models.ts";
import { budgetProblems, capProblems } from "./spending.ts";

const CONSUMER_LAG_SECONDS = 30;
/** Twice the default --review-deadline. */
const REVIEW_LAG_SECONDS = 180;
/** A working gateway holds a few events between two writes to the log. */
const SPOOL_WARNING = 1000;
const NOTHING_REVIEWED = "Steps are arriving and nothing is being reviewed";

const lasting = (seconds: number): string => ms(Math.round(seconds) * 1000, { long: true });
const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

/** What is wrong, errors first. */
export function problemsIn(readings: Readings): Problem[] {
  const { lag, reviews, coaches, gateways, deadLetters } = readings;
  const problems = failingModels(readings);
  const warn = (code: Problem["code"], message: string, fix: string): void =>
    void problems.push({ level: "warning", code, message, fix });

  const stall = stallIn(readings);
  if (stall) {
    problems.push({ level: "error", code: "stalled", ...stall });
  } else {
    if (coaches.length === 0) warn("no-coach", "No coach is running.", "Start one with onbook coach.");
    for (const consumer of ["projector", "analytics"]) {
      const behind = Math.max(
        0,
        ...lag.filter((found) => found.consumer === consumer).map((found) => found.seconds),
      );
      if (behind <= CONSUMER_LAG_SECONDS) continue;
      warn(
        "lag",
        `The ${consumer} service is ${lasting(behind)} behind the log.`,
        `Check its log, or start another with onbook ${consumer}.`,
      );
    }
    if (reviews.seconds > REVIEW_LAG_SECONDS) {
      warn(
        "lag",
        `A step has waited ${lasting(reviews.seconds)} for its review.`,
        "Raise --max-reviews, or add a coach.",
      );
    }
  }

  problems.push(...budgetProblems(readings.budget), ...capProblems(readings.caps));

  for (const { generation, runs, reason, reasonCode } of readings.backlogWaits) {
    const work = generation === LIVE ? "An import" : `The replay into ${generation}`;
    warn(
      "backlog",
      `${work} is waiting, in ${counted(runs, "run")}: ${oneLine(reason, 400).replace(/\.$/, "")}.`,
      fixFor({ reasonCode, reason }),
    );
  }

  for (const { id, running, spoolEvents, droppedEvents, diskFault } of gateways) {
    if (running && diskFault) {
      warn(
        "disk",
        `Gateway ${id} cannot write its spool (${oneLine(diskFault, 200)}). Events that the log has not taken are only in its memory.`,
        "Free some space under its --data. It needs no restart.",
      );
    }
    if (spoolEvents > (running ? SPOOL_WARNING : 0)) {
      const fix = running
        ? "Check that it reaches Kafka and the registry."
        : "It has stopped. Start it on the same --data.";
      warn("spool", `Gateway ${id} holds ${counted(spoolEvents, "event")} that the log lacks.`, fix);
    }
    if (droppedEvents > 0) {
      warn(
        "dropped",
        `Gateway ${id} has dropped ${counted(droppedEvents, "event")}.`,
        "Its log says why. A full spool or disk is the usual cause.",
      );
    }
  }
  problems.push(...clientProblems(readings.labels));
  if (deadLetters > 0) {
    warn(
      "dead-letters",
      `${counted(deadLetters, "record")} could not be read in the last day.`,
      "The Health page has the reasons, and resends them.",
    );
  }
  return problems;
}

function failingModels({ models }: Readings): Problem[] {
  const lead = models.every(({ failure }) => failure) ? NOTHING_REVIEWED : "Some runs are not being reviewed";
  return models.flatMap(({ model, failure }) => {
    if (!failure) return [];
    const message = `${lead}: for ${model}, ${oneLine(failure.reason, 400).replace(/\.$/, "")}.`;
    return [{ level: "error", code: "stalled", message, fix: fixFor(failure) }];
  });
}

function stallIn({ lag, reviews, coaches }: Readings): { message: string; fix: string } | null {
  const steps = lag.find(({ consumer, topic }) => consumer === "projector" && topic === "agent.steps");
  // A projector that is only slow lets verdicts through, and draws a warning instead.
  if (steps && steps.seconds > CONSUMER_LAG_SECONDS && reviews.recentVerdicts === 0) {
    const message = `The tables are ${lasting(steps.seconds)} behind the log. The console is out of date, and runs that a coach must load from them wait for their reviews.`;
    return { message, fix: "Start a projector with onbook projector, or check its log." };
  }
  if (coaches.length === 0 && reviews.waitingSteps > 0) {
    return { message: `${NOTHING_REVIEWED}: no coach is running.`, fix: "Start one with onbook coach." };
  }
  if (reviews.seconds > REVIEW_LAG_SECONDS && reviews.recentVerdicts === 0) {
    const message = `${NOTHING_REVIEWED}: a step has waited ${lasting(reviews.seconds)}, and no verdict has landed lately.`;
    return { message, fix: "Check the coach's log, and that it reaches Kafka." };
  }
  return null;
}
