export { bearsOnFailure, trialOn, warnsOf } from "./bears.ts";
export type { Fact } from "./facts.ts";
export { failureBehind, learn, type Scope } from "./learn.ts";
export { type Notes, NoteTaker } from "./notes.ts";
export { follows } from "./remedies.ts";
export { unsafeToShare } from "./safety.ts";
export { FEWEST_TASKS, type Known, MOST_FACTS, taskHashOf } from "./tally.ts";
