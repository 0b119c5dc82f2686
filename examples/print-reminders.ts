// Prints every reminder in an embedded log, and each new one as it comes: npx tsx print-reminders.ts [DATA_FOLDER]
import { consume } from "onbook";

await consume({
  log: { data: process.argv[2] ?? ".onbook" },
  topics: ["memory.reviews"],
  group: "print-reminders",
  onEvent(review) {
    if (review.verdict === "reminded") console.log(JSON.stringify([review.runId, review.reminder]));
  },
});
