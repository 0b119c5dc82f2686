import { checkSettings } from "@onbook/memory";
import { httpUrl, setting } from "@onbook/service";
import { z } from "zod";

const hasNoPassword = (url: string): boolean => !/^https?:\/\/[^/?#]*@/i.test(url);
const plainUrl = httpUrl.refine(hasNoPassword, "must hold no user name or password");

export const analyticsSettings = z.object({
  alertUrl: setting(plainUrl.optional(), {
    value: "URL",
    help: "webhook for loops and recurring failures",
  }),
  consoleUrl: setting(plainUrl.optional(), {
    value: "URL",
    help: "where people reach the console, for the links in alerts (default: its address on this machine)",
  }),
});

export type AnalyticsSettings = z.output<typeof analyticsSettings>;

/** The settings that decide whether a run teaches lessons. They must be the same as the coaches'. */
export const learningSettings = checkSettings.omit({ check: true, checkTool: true, safeTool: true });
export type LearningSettings = z.output<typeof learningSettings>;
