import type { LessonDetails, LessonTrial, ShownLesson } from "@onbook/console";
import { oneLine } from "@onbook/service";
import { counted, print, printTable } from "../output.ts";

const GIST = 100;
const MOST_LISTED = 10;

const yesOrNo = (fact: boolean | null): string | null => (fact === null ? null : fact ? "yes" : "no");

function stateOf({ state, enforce, retirement }: ShownLesson): string {
  if (retirement) return `retired: ${retirement.reason}`;
  return enforce ? `${state}, enforced` : state;
}

export function printLessons(lessons: ShownLesson[]): void {
  const hasTeams = lessons.some(({ team }) => team !== null);
  printTable(
    [
      "LESSON",
      "STATE",
      ...(hasTeams ? ["TEAM"] : []),
      "SOURCE",
      "TASKS",
      "TOLD",
      "FOLLOWED",
      "WORKED",
      "FAILED AGAIN",
      "TEXT",
    ],
    lessons.map((lesson) => {
      const { delivered, followed, worked, failedAgain } = lesson.counts;
      return [
        ...[lesson.id, stateOf(lesson), ...(hasTeams ? [lesson.team] : []), lesson.source, lesson.tasks],
        ...[
          lesson.enforce ? lesson.counts.refused : delivered,
          followed,
          worked,
          failedAgain,
          oneLine(lesson.content, GIST),
        ],
      ];
    }),
  );
}

function whenOf({ when }: ShownLesson): string {
  const cues = [
    (when.tool !== null || when.arguments !== null) && "before a call that matches",
    when.failure !== null && `after the failure ${when.failure}`,
  ];
  return cues.filter(Boolean).join(", and ") || "where its text bears on a step";
}

function scopeOf({ team, agentKind, labels }: ShownLesson): string {
  return [
    team !== null && `team ${team}`,
    agentKind === null ? "any kind of agent" : `agents of the kind ${agentKind}`,
    ...Object.entries(labels).map((label) => label.join("=")),
  ]
    .filter(Boolean)
    .join(", ");
}

export function printLesson(lesson: LessonDetails): void {
  const { retirement, counts, evidence, uses } = lesson;
  const by = (name: string | null): string => (name === null ? "" : ` by ${name}`);
  const facts = {
    lesson: `${lesson.id}, ${stateOf(lesson)}`,
    text: lesson.content,
    applies: !lesson.erased && whenOf(lesson),
    tool: !lesson.erased && lesson.when.tool,
    arguments: !lesson.erased && lesson.when.arguments,
    scope: !lesson.erased && scopeOf(lesson),
    remedy: lesson.remedy,
    [lesson.source]: `${lesson.proposedAt}${by(lesson.author)}`,
    activated: lesson.activatedAt && `${lesson.activatedAt}${by(lesson.approvedBy)}`,
    retired: retirement && `${retirement.at}${by(retirement.operator)}`,
    because: retirement?.detail,
    "merged to": retirement?.mergedInto,
    counts:
      !lesson.enforce &&
      lesson.activatedAt &&
      `told ${counts.delivered}, followed ${counts.followed}, worked ${counts.worked}, failed again ${counts.failedAgain}`,
    refused: lesson.enforce && counted(counts.refused, "call"),
    outcomes:
      counts.passedRuns + counts.failedRuns > 0 &&
      `of the runs that followed it, ${counts.passedRuns} passed and ${counts.failedRuns} failed`,
    ratings: counts.helpful + counts.unhelpful > 0 && `${counts.helpful} helpful, ${counts.unhelpful} not`,
  };
  for (const [name, fact] of Object.entries(facts)) if (fact) print(name.padEnd(11) + oneLine(fact, 2200));
  if (evidence.length > 0) {
    print(`\nIt rests on ${counted(evidence.length, "step")} in ${counted(lesson.tasks, "task")}.`);
    printTable(
      ["RUN", "STEP", "TASK"],
      evidence.map(({ runId, step, title }) => [runId, step, oneLine(title ?? "(expired)", GIST)]),
    );
  }
  if (uses.length > 0) {
    print("\nIts latest uses:");
    printTable(
      ["RUN", "STEP", "AS", "DELIVERED", "FOLLOWED", "WORKED"],
      uses
        .slice(0, MOST_LISTED)
        .map((use) => [
          use.runId,
          use.step,
          use.kind,
          ...[use.kind === "refusal" ? null : use.delivered, use.followed, use.worked].map(yesOrNo),
        ]),
    );
  }
}

function trialLines({ read, complete, spoke }: LessonTrial): string[] {
  if (read.runs === 0) return ["No past run is in its scope, so there is nothing to try it on."];
  const which = complete ? "all that is in its scope" : "the newest in its scope; --runs reads more";
  const extent = `Read ${counted(read.runs, "run")} with ${counted(read.steps, "step")}: ${which}.`;
  if (spoke.runs === 0) return [extent, "It would not have spoken."];
  const taught = spoke.evidenceRuns > 0 ? `, of which ${spoke.evidenceRuns} taught it` : "";
  return [
    extent,
    `It would have spoken ${counted(spoke.times, "time")} in ${counted(spoke.runs, "run")}${taught}.`,
    read.passed + read.failed === 0
      ? "None of the runs has an outcome."
      : `That is ${spoke.passed} of the ${read.passed} that passed, and ${spoke.failed} of the ${read.failed} that failed.`,
    ...(spoke.calls > 0
      ? [
          `Of the ${counted(spoke.calls, "call")} that it would have come before, ${spoke.failedCalls} failed.`,
        ]
      : []),
  ];
}

export function printTrial(trial: LessonTrial): void {
  for (const line of trialLines(trial)) print(line);
  if (trial.places.length === 0) return;
  printTable(
    ["RUN", "REWARD", "STEP", "CALL"],
    trial.places.map(({ runId, reward, step, call }) => [
      runId,
      reward,
      step,
      oneLine(call || "(the task)", GIST),
    ]),
  );
}
