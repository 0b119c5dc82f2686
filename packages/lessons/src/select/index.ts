export { LessonIndex } from "./lesson-index.ts";
