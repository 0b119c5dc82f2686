import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { Json, Say, Script } from "../support/provider/index.ts";
import { eventually } from "../support/stack.ts";
import { install } from "./install.ts";
import { recipe } from "./recipe.ts";
import { openSystem } from "./system.ts";

const { provider, database, given } = await openSystem();
const pathOf = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const ENV = {
  ...{ ANTHROPIC_API_KEY: "dummy", OPENAI_API_KEY: "dummy", GOOGLE_API_KEY: "dummy" },
  ...{ OPENAI_AGENTS_DISABLE_TRACING: "1", LANGSMITH_TRACING: "false", OTEL_SDK_DISABLED: "true" },
  ...{ CREWAI_DISABLE_TELEMETRY: "true", CREWAI_TRACING_ENABLED: "false", NO_GCE_CHECK: "true" },
  ...{ HF_HUB_OFFLINE: "1", LITELLM_LOCAL_MODEL_COST_MAP: "True" },
};

interface Framework {
  heading: string;
  /** How its tools report a failure. See `fail` in tools.py. */
  failBy?: "retry" | "status" | "http";
  environment?: "crewai";
  edit?: [string, string];
  reminder?: string;
  /** Steps beside those of `booking`, compactions, and policies after the first. */
  more?: { steps?: number; compactions?: number; policies?: string[] };
}

const FRAMEWORKS: Record<string, Framework> = {
  "Anthropic's tool runner": { heading: "Anthropic tool runner" },
  "OpenAI Agents SDK": { heading: "OpenAI Agents SDK", more: { steps: 1, policies: ["You book seats."] } },
  // It sends only the exception's message, so a failed search is known by its repeats.
  AutoGen: { heading: "AutoGen", failBy: "http", reminder: "same result 4 times", more: { steps: 2 } },
  "smolagents with code": { heading: "smolagents" },
  "smolagents with tool calls": { heading: "smolagents", edit: ["CodeAgent", "ToolCallingAgent"] },
  LangChain: { heading: "LangChain", more: { compactions: 2 } },
  LangGraph: { heading: "LangGraph" },
  PydanticAI: { heading: "PydanticAI", failBy: "retry" },
  CrewAI: { heading: "CrewAI", environment: "crewai" },
  LiteLLM: { heading: "LiteLLM", failBy: "status" },
  "Google ADK on Gemini": { heading: "Google ADK", failBy: "status" },
  "Google ADK by LiteLLM": { heading: "Google ADK with other models", failBy: "status" },
};

/** A model that misspells the city until it is reminded, and asks for a seat that is taken until it is stopped. */
function booking(reminder: string): Script {
  let calls = 0;
  let goal: "flight" | "seat" | "answer" = "flight";
  return ({ history, tools, body }): Say => {
    // A call that continues a thread does not repeat its tools.
    const writesCode = tools.length === 0 && !body.thread;
    const heard = JSON.stringify(history);
    if (++calls > 16) throw new Error(`The agent was never ${goal === "flight" ? "reminded" : "stopped"}.`);
    if (heard.includes("Context Extraction")) return { text: "The user wants a seat on the flight to Oslo." };
    if (tools.includes("transfer_to_booking"))
      return { toolCalls: [{ name: "transfer_to_booking", input: {} }] };
    const call = (name: string, field: string, value: string): Say =>
      !writesCode
        ? { thinking: "Go on.", toolCalls: [{ name, input: { [field]: value } }] }
        : { text: `Thought: Go on.\n<code>\nprint(${name}("${value}"))\n` };
    if (goal === "flight") {
      if (!heard.includes(reminder)) return call("find_flight", "city", "Olso");
      goal = "seat";
      return call("find_flight", "city", "Oslo");
    }
    if (goal === "seat") {
      if (!heard.includes("was refused at step")) return call("book_seat", "seat", "4A");
      goal = "answer";
      return call("book_seat", "seat", "5B");
    }
    const endsByTool = writesCode || tools.includes("final_answer");
    return endsByTool ? call("final_answer", "answer", "5B") : { text: "You have seat 5B." };
  };
}

const runsSince = (time: Date) =>
  database.query<Json>(
    `select task, steps, missing, array(select policy from steps where run_id = runs.id and policy is not null) as policies,
       (select count(*)::int from steps where run_id = runs.id and compaction) as compactions,
       (select count(*)::int from checks where run_id = runs.id and outcome = 'objected') as objections
     from runs where started_at >= $1`,
    [time],
  );

test.each(Object.entries(FRAMEWORKS))("%s gets a reminder and a check in one run", async (_, framework) => {
  const { heading, failBy = "raise", reminder = "failed the same way 2 times", edit, more = {} } = framework;
  const code = edit ? recipe(heading).replaceAll(...edit) : recipe(heading);
  const isPython = !code.includes("tools.mjs");
  const program = isPython ? install(framework.environment ?? "frameworks") : "";
  const since = new Date();
  const { run, write } = await given(program, { ...ENV, FAIL_BY: failBy }, booking(reminder));
  const [extension, start] = isPython
    ? ["py", "python"]
    : ["mjs", `ln -s '${pathOf("../../node_modules")}' . && node`];
  write(`tools.${extension}`, readFileSync(pathOf(`frameworks/tools.${extension}`), "utf8"));
  write(`agent.${extension}`, code);

  // The second request for 4A is withheld, so the tool never sees it.
  expect(await run(`${start} agent.${extension} >&2\ncat bookings.log`)).toBe("4A\n5B\n");
  expect(provider.refusals).toEqual([]);
  await eventually(async () =>
    expect(await runsSince(since)).toEqual([
      {
        ...{ task: expect.stringContaining("Book me a seat to Oslo."), missing: [], objections: 1 },
        steps: 6 + (more.steps ?? 0),
        policies: more.policies ?? [],
        compactions: more.compactions ?? 0,
      },
    ]),
  );
});
