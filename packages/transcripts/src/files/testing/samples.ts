/** Small runs in each format. In all of them `make` fails, `ls` works, and the agent says that it is done. */
export const TASK = "Build the café app.";
export const ANSWER = "THE-HIDDEN-ANSWER";

type Json = Record<string, unknown>;

export const jsonLines = (records: unknown[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("");

const time = (second: number): string => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const COMMANDS = [
  { id: "c1", command: "make", output: "Exit code 2\nno rule", failed: true },
  { id: "c2", command: "ls", output: "app.c", failed: false },
];

export const chat: Json[] = [
  { role: "system", content: "# Airline Agent Policy\nBe brief." },
  { role: "user", content: TASK },
  ...COMMANDS.flatMap(({ id, command, output }) => [
    {
      role: "assistant",
      content: null,
      tool_calls: [
        { id, type: "function", function: { name: "bash", arguments: `{"command": "${command}"}` } },
      ],
    },
    { role: "tool", tool_call_id: id, content: output },
  ]),
  { role: "assistant", content: "Done." },
];

const blocks: Json[] = [
  { role: "user", content: TASK },
  ...COMMANDS.flatMap(({ id, command, output, failed }) => [
    {
      role: "assistant",
      id: `msg_${id}`,
      content: [{ type: "tool_use", id, name: "Bash", input: { command } }],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }] },
  ]),
  { role: "assistant", id: "msg_end", content: [{ type: "text", text: "Done." }] },
];

const items: Json[] = [
  { type: "message", role: "user", content: [{ type: "input_text", text: TASK }] },
  ...COMMANDS.flatMap(({ id, command, output }) => [
    { type: "reasoning", summary: [{ type: "summary_text", text: `Try ${command}.` }] },
    { type: "function_call", call_id: id, name: "shell", arguments: JSON.stringify({ command }) },
    { type: "function_call_output", call_id: id, output },
  ]),
  { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
];

export function claudeLines(messages: Json[] = blocks, about: Json = {}): Json[] {
  return messages.map(({ line, ...message }, index) => ({
    type: message.role,
    sessionId: "session-1",
    uuid: `u${index}`,
    timestamp: time(index),
    message,
    ...about,
    ...(line as Json),
  }));
}

export const codexLine = (type: string, payload: Json): Json => ({ timestamp: time(0), type, payload });

export function trajectory(about: Json = {}): Json {
  const steps = [
    { source: "user", message: TASK },
    ...COMMANDS.map(({ id, command, output }) => ({
      source: "agent",
      message: "",
      tool_calls: [{ tool_call_id: id, function_name: "bash", arguments: { command } }],
      observation: { results: [{ source_call_id: id, content: output }] },
      metrics: { prompt_tokens: 100, completion_tokens: 5, cached_tokens: 60 },
    })),
    { source: "agent", message: "Done." },
  ];
  return {
    schema_version: "ATIF-v1.7",
    session_id: "build",
    agent: { name: "builder", version: "1" },
    steps: steps.map((step, index) => ({ step_id: index + 1, timestamp: time(index), ...step })),
    ...about,
  };
}

const simulation = {
  id: "sim-1",
  task_id: "7",
  trial: 0,
  termination_reason: "user_stop",
  reward_info: { reward: 1, action_checks: [ANSWER] },
  messages: [
    { role: "assistant", content: "Hi! How can I help you today?", cost: 0 },
    { role: "user", content: TASK },
    { role: "user", tool_calls: [{ id: "u1", name: "look", arguments: { at: ANSWER }, requestor: "user" }] },
    { role: "tool", id: "u1", content: ANSWER, requestor: "user" },
    ...COMMANDS.flatMap(({ id, command, output, failed }) => [
      { role: "assistant", tool_calls: [{ id, name: "bash", arguments: { command } }] },
      { role: "tool", id, content: output, requestor: "assistant", error: failed },
    ]),
    { role: "assistant", content: "Done." },
  ],
};

const geminiHeader = { sessionId: "gemini-1", projectHash: "p", startTime: time(0) };
const geminiMessages: Json[] = [
  { type: "user", content: [{ text: TASK }] },
  ...COMMANDS.map(({ id, command, output }) => ({
    type: "gemini",
    content: "",
    toolCalls: [
      { id, name: "bash", args: { command }, result: [{ functionResponse: { id, response: { output } } }] },
    ],
  })),
  { type: "gemini", content: "Done." },
].map((message, index) => ({ id: `g${index}`, timestamp: time(index), ...message }));

/** Formats that are one JSON document. */
export const DOCUMENTS: Record<string, unknown> = {
  atif: trajectory(),
  "wrapped ATIF": { trial_name: "build__x1", reward: 1, trajectory: trajectory() },
  "OpenAI messages": chat,
  "an Anthropic request": { model: "claude", system: "Be brief.", messages: blocks },
  "a Responses request": { instructions: "Be brief.", input: items },
  "tau-bench": [{ task_id: 7, trial: 0, reward: 1, info: { task: { instruction: ANSWER } }, traj: chat }],
  tau2: {
    info: { environment_info: { domain_name: "airline", policy: "Be brief." } },
    tasks: [{ id: "7", evaluation_criteria: ANSWER }],
    simulations: [simulation],
  },
  "a Gemini CLI document": { ...geminiHeader, messages: geminiMessages },
  "SWE-agent": {
    environment: "main",
    trajectory: [
      ...COMMANDS.map(({ command, output }) => ({ action: command, observation: output, thought: "" })),
      { action: "", observation: "", thought: "Done." },
    ],
    history: [
      { role: "system", content: "Be brief." },
      { role: "user", content: ANSWER, is_demo: true },
      { role: "user", content: TASK },
    ],
  },
  "mini-swe-agent": {
    trajectory_format: "mini-swe-agent-1",
    messages: [
      { role: "user", content: TASK },
      ...COMMANDS.flatMap(({ command, failed }) => [
        { role: "assistant", content: `THOUGHT: try it.\n\n\`\`\`bash\n${command}\n\`\`\`` },
        { role: "user", content: `<returncode>${failed ? 2 : 0}</returncode>\n<output></output>` },
      ]),
      { role: "assistant", content: "Done." },
      { role: "exit", content: "", extra: { exit_status: "Submitted" } },
    ],
  },
};

/** Formats that are one record a line. */
export const LOGS: Record<string, Json[]> = {
  "Claude Code": [{ type: "file-history-snapshot", snapshot: {} }, ...claudeLines()],
  Codex: [
    codexLine("session_meta", { id: "thread-1", base_instructions: { text: "Be brief." } }),
    codexLine("response_item", { role: "user", content: "<environment_context>bash</environment_context>" }),
    codexLine("turn_context", { model: "gpt" }),
    codexLine("event_msg", { type: "user_message", message: TASK }),
    ...items.map((item) => codexLine("response_item", item)),
  ],
  "early Codex": [
    { id: "thread-0", timestamp: time(0), instructions: null },
    { record_type: "state" },
    ...items,
  ],
  "Gemini CLI": [
    geminiHeader,
    ...geminiMessages.flatMap((message) => [message, { $set: { lastUpdated: time(9) } }]),
  ],
  "one message a line": chat,
};

export const SAMPLES: [format: string, text: string][] = [
  ...Object.entries(DOCUMENTS).map(([format, value]): [string, string] => [
    format,
    JSON.stringify(value, null, 2),
  ]),
  ...Object.entries(LOGS).map(([format, records]): [string, string] => [format, jsonLines(records)]),
];
