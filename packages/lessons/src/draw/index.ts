export { taskHashOf } from "../learn/index.ts";
export { admit, isCrowded, type LessonOrigin } from "./admit.ts";
export { screen } from "./screen.ts";
