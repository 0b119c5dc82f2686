import type { LessonDetails, LessonTrial, ShownLesson } from "@onbook/console";
import { label, OnbookError, setting, splitLabel, teamName, toggle, wholeNumber } from "@onbook/service";
import { z } from "zod";
import { defineCommand, jsonSetting } from "../command.ts";
import { ConsoleClient, consoleClientSettings } from "../console-client.ts";
import { printLesson, printLessons, printTrial } from "../lessons/text.ts";
import { print, printJson } from "../output.ts";

const PAGE = 500;
const IS_ID = /^L[0-9a-f]{10}$/;
const optionalText = z.string().optional();

const lessonSettings = consoleClientSettings.extend({
  state: setting(z.enum(["proposed", "active", "retired"]).optional(), {
    value: "STATE",
    help: "list: only proposed, active or retired lessons",
  }),
  limit: setting(wholeNumber(1).prefault(1000), { value: "N", help: "list: the most lessons to list" }),
  // Not --team, which is NAME=TOKEN in the config file that every command shares.
  forTeam: setting(teamName.optional(), {
    value: "NAME",
    help: "list, add, try: the team, for a token that sees all",
  }),
  tool: setting(optionalText, {
    value: "REGEX",
    help: "add, try: it applies before a call of a tool that matches",
  }),
  arguments: setting(optionalText, { value: "REGEX", help: "add, try: and whose arguments match" }),
  failure: setting(optionalText, { value: "ID", help: "add, try: it applies after this failure" }),
  enforce: setting(toggle.prefault(false), {
    help: "add: refuse a call that matches, even if the model insists",
  }),
  label: setting(z.array(label).prefault([]), {
    value: "KEY=VALUE",
    repeat: true,
    help: "add, try: it reaches only runs with it",
  }),
  agentKind: setting(optionalText, { value: "KIND", help: "add, try: it reaches only this kind of agent" }),
  runs: setting(wholeNumber(1).optional(), { value: "N", help: "try: the most runs to read (default: 200)" }),
  reason: setting(optionalText, { value: "TEXT", help: "retire: why, for the record" }),
  ...jsonSetting,
});
type Settings = z.output<typeof lessonSettings>;
type Change = ShownLesson & { projected: boolean; notes: string[] };
type Action = (client: ConsoleClient, settings: Settings, operand: string | undefined) => Promise<void>;

const ACTIONS: Record<string, Action> = {
  list,
  async show(client, { json }, id) {
    (json ? printJson : printLesson)(await client.get<LessonDetails>(pathOf(id)));
  },
  async add(client, settings, content) {
    if (content === undefined) throw new OnbookError('Give the text: onbook lessons add "TEXT".');
    report(await client.post("/api/lessons", draftOf(settings, content)), settings);
  },
  async try(client, settings, given) {
    const { runs, json } = settings;
    const trial: LessonTrial = IS_ID.test(given ?? "")
      ? await client.get(`${pathOf(given)}/trial`, { runs })
      : await client.post("/api/lessons/trial", { ...draftOf(settings, given), runs });
    (json ? printJson : printTrial)(trial);
  },
  approve: async (client, settings, id) =>
    report(await client.post(`${pathOf(id)}/approve`, undefined), settings),
  retire: async (client, settings, id) =>
    report(await client.post(`${pathOf(id)}/retire`, { reason: settings.reason }), settings),
  widen: async (client, settings, id) =>
    report(await client.post(`${pathOf(id)}/widen`, undefined), settings),
};

export const lessons = defineCommand({
  name: "lessons",
  summary: 'list lessons; or show, try, approve, retire or widen one by its id; or add "TEXT"',
  operands: "[action] [id-or-text]",
  settings: lessonSettings,
  async run(settings, [name = "list", operand]) {
    const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
    if (!action) throw new OnbookError(`"${name}" is not an action. Use ${Object.keys(ACTIONS).join(", ")}.`);
    await action(new ConsoleClient(settings), settings, operand);
    return 0;
  },
});

function pathOf(id: string | undefined): string {
  if (id !== undefined && IS_ID.test(id)) return `/api/lessons/${id}`;
  throw new OnbookError("Name a lesson by its id, such as L1a2b3c4d5e. See onbook lessons.");
}

function draftOf(settings: Settings, content: string | undefined): object {
  const { tool, failure, enforce, agentKind, forTeam: team } = settings;
  const labels = Object.fromEntries(settings.label.map(splitLabel));
  if (Object.keys(labels).length < settings.label.length)
    throw new OnbookError("A lesson takes one value of each --label. Add one lesson for each value.");
  return {
    content,
    labels,
    when: { tool, arguments: settings.arguments, failure },
    enforce,
    agentKind,
    team,
  };
}

async function list(client: ConsoleClient, { state, forTeam, limit, json }: Settings): Promise<void> {
  const found: ShownLesson[] = [];
  let page: { lessons: ShownLesson[]; next: string | null; mode: string | null } | undefined;
  do {
    const paging = { limit: Math.min(PAGE, limit - found.length), cursor: page?.next ?? undefined };
    page = await client.get<NonNullable<typeof page>>("/api/lessons", { state, team: forTeam, ...paging });
    found.push(...page.lessons);
  } while (page.next !== null && found.length < limit);

  if (json) return printJson({ lessons: found, next: page.next });
  if (found.length > 0) printLessons(found);
  else if (state || forTeam) print("No lesson matches.");
  else
    print(
      'No lessons. They are learned from failures that recur across tasks, or written with onbook lessons add "TEXT".',
    );
  if (page.next !== null) print("There are more. Raise --limit.");
  if (page.mode === "off") print("--lessons is off, so none is learned, and no agent is reminded of one.");
  else if (found.some((lesson) => lesson.state === "proposed"))
    print("A proposed lesson reaches no agent. See onbook lessons try ID, then approve ID or retire ID.");
}

function report(change: Change, { json }: Settings): void {
  (json ? printJson : printChange)(change);
}

function printChange(change: Change): void {
  const { id, state, enforce, agentKind, projected, notes } = change;
  const reach = agentKind === null ? "any kind of agent" : `agents of the kind ${agentKind}`;
  print(
    state === "retired"
      ? `Lesson ${id} is retired.`
      : `Lesson ${id} is ${state}${enforce ? " and enforced" : ""}, for ${reach}.`,
  );
  for (const note of notes) print(note);
  if (!projected) print("The change is in the log, but not yet in the tables. See onbook doctor.");
}
