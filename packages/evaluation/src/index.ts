export { type Comparison, type Evaluation, evaluate, type Side, type Trial } from "./compare.ts";
export { holdersOf, type Match, matchClaims } from "./match.ts";
export { type Decision, type Marks, type Score, scoreOf, type Turn } from "./score.ts";
