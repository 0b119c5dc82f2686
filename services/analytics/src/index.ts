export { startAnalytics } from "./analytics.ts";
export { analyticsSettings } from "./settings.ts";
