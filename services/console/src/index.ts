export type { Rebuilder } from "./api.ts";
export { startConsole } from "./console.ts";
export { consoleSettings } from "./settings.ts";
export type { Health, LessonDetails, LessonTrial, ShownLesson } from "./shapes/index.ts";
