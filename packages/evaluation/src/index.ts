export { type JudgedRun, outcomesByArm } from "./arms.ts";
export * from "./checks.ts";
export { type Comparison, type Evaluation, evaluate, type Side, type Trial } from "./compare.ts";
export { EXCLUSIONS, type Exposure, exclusionOf } from "./exposure.ts";
export { holdersOf, type Match, matchClaims } from "./match.ts";
export { type ModeSwitch, quietestModeBetween } from "./modes.ts";
export { type Decision, type Marks, type Score, scoreOf, type Turn } from "./score.ts";
