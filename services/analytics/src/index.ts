export { startAnalytics } from "./analytics.ts";
export { analyticsSettings, learningSettings } from "./settings.ts";
