import { expect, test } from "vitest";
import { read } from "./testing/reading.ts";
import { SAMPLES } from "./testing/samples.ts";

/** The id that Onbook 0.1.0 gave to the last step of each sample. It hashes the run's id and all the steps before. */
const LAST_STEP_IDS = {
  atif: "a1a7a0d0a3f9a098261dd452458748a9",
  "wrapped ATIF": "69b27d90c519a3c5c53162a5966bd7a7",
  "OpenAI messages": "1169aff1d654ae8b3aed54dc288fc7eb",
  "an Anthropic request": "227c1fd05db103e19b80a6f7923cd3a4",
  "a Responses request": "0fa92822ecfbbd0ad3ec0e05a1c93f4f",
  "tau-bench": "bc2c53b05c41845d1fe0f34e3cbd1d61",
  tau2: "d4d5ae690a657433926d2b0d26412e21",
  "SWE-agent": "afc98029483dc7549f40c38c985daefd",
  "mini-swe-agent": "f71a00d61b8528ea23058577181c5a98",
  "Claude Code": "14d0bd8dfb09d8e6ad5ef3a41cae01bb",
  Codex: "1a47a8c2816581577d41a9dc0f32c8da",
  "early Codex": "0fa92822ecfbbd0ad3ec0e05a1c93f4f",
  "one message a line": "1169aff1d654ae8b3aed54dc288fc7eb",
};

// With other ids, a file that is imported again after an upgrade would become a second run.
test.each(Object.entries(LAST_STEP_IDS))("%s keeps the step ids of 0.1.0", async (format, stepId) => {
  const { all } = await read(new Map(SAMPLES).get(format));
  expect(all("StepObserved").at(-1)?.stepId).toBe(stepId);
});
