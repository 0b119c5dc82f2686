import { readCoaches, readGatewayLessonFaults } from "@onbook/store";
import type { ConsoleContext } from "../api.ts";
import type { Problem } from "../shapes/index.ts";

/** One warning for all the processes that Kafka keeps from the lessons' topic. Each may have its own principal. */
export async function lessonProblems({
  log,
  database,
}: Pick<ConsoleContext, "log" | "database">): Promise<Problem[]> {
  const [coaches, gateways] = await Promise.all([readCoaches(database), readGatewayLessonFaults(database)]);
  const faults = Object.entries({
    "the console": log.lessonsFault,
    "a coach": coaches.find((coach) => coach.lessonsFault)?.lessonsFault,
    "a gateway": gateways[0],
  }).filter(([, fault]) => fault);
  const [cause, ...advice] = faults[0]?.[1]?.split(/(?<=\.) /) ?? [];
  if (!cause) return [];
  const message = `${cause} This holds for ${faults.map(([who]) => who).join(" and ")}.`;
  return [{ level: "warning", code: "lessons", message, fix: advice.join(" ") }];
}
