import { expect, test } from "vitest";
import { evolveLesson } from "../lesson.ts";
import { changed, lessonOf } from "../testing/lessons.ts";
import { admit, isCrowded, type LessonOrigin } from "./admit.ts";

const TEXT = "The migration tool hangs unless the database service was started beforehand.";
const REWORDED = "Unless the database service was started, the migration tool hangs.";
const evidence = [{ runId: "new", stepId: null, taskHash: "t", at: 50 }];
const origin = (): LessonOrigin => ({
  owner: "team:a",
  agentKind: "coder",
  labels: {},
  active: false,
  evidence,
});
const drawn = (more = {}) => lessonOf(TEXT, { source: "drawn", team: "a", agentKind: "coder", ...more });
const typesFor = (text: string, ...lessons) =>
  admit([text], origin(), lessons, 60).events.map(({ type }) => type);

test("a text becomes a proposal with its evidence, for its own team and kind of agent", () => {
  const { events, refusals } = admit([TEXT, REWORDED], origin(), [], 60);
  expect(events).toMatchObject([
    { content: TEXT, source: "drawn", team: "a", agentKind: "coder", active: false, evidence },
  ]);
  expect(refusals).toHaveLength(1);
  const [other] = admit([TEXT], { ...origin(), owner: "team:b" }, [], 60).events;
  expect(other?.lessonId).not.toBe(events[0]?.lessonId);
  expect(admit([TEXT], { ...origin(), owner: "contested" }, [], 60).events).toEqual([]);
});

test("a near-duplicate adds evidence within its scope, and a denial is none", () => {
  expect(typesFor(REWORDED, drawn())).toEqual(["LessonEvidenceAdded"]);
  expect(typesFor(REWORDED, drawn({ team: "b" }), drawn({ agentKind: "other" }))).toEqual(["LessonProposed"]);
  expect(typesFor(TEXT.replace("hangs", "never hangs"), drawn())).toEqual(["LessonProposed"]);
});

test("what an operator wrote or retired is not proposed again, and what went stale is", () => {
  const retired = (reason: string) => changed(drawn(), "LessonRetired", { at: 10, reason });
  expect(typesFor(REWORDED, drawn({ source: "written" }))).toEqual([]);
  expect(typesFor(REWORDED, retired("operator"))).toEqual([]);
  const [event] = admit([REWORDED], origin(), [retired("stale")], 60).events;
  expect(event && evolveLesson(retired("stale"), event)?.state).toBe("proposed");
});

test("further evidence never pushes out a run that the text was written from", () => {
  const earlier = (count: number) =>
    drawn({ evidence: Array.from({ length: count }, (_, at) => ({ ...evidence[0], runId: `${at}`, at })) });
  expect([typesFor(REWORDED, earlier(3)), typesFor(REWORDED, earlier(4))]).toEqual([
    ["LessonEvidenceAdded"],
    [],
  ]);
});

test("a team with 200 drawn lessons waiting gets no more, and other teams do", () => {
  const waiting = Array.from({ length: 200 }, (_, at) => drawn({ at, active: false }));
  expect([
    isCrowded(waiting, "team:a"),
    isCrowded(waiting.slice(1), "team:a"),
    isCrowded(waiting, "team:b"),
  ]).toEqual([true, false, false]);
});
