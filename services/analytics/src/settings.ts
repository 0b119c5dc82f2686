import { httpUrl, setting } from "@onbook/service";
import { z } from "zod";

const hasNoPassword = (url: string): boolean => !/^https?:\/\/[^/?#]*@/i.test(url);

export const analyticsSettings = z.object({
  alertUrl: setting(httpUrl.refine(hasNoPassword, "must hold no user name or password").optional(), {
    value: "URL",
    help: "webhook for loops and recurring failures",
  }),
});

export type AnalyticsSettings = z.output<typeof analyticsSettings>;
