// A scripted memory model that is always silent. It tells its parent its address, and ends with it.
import { SILENT, startMemoryModel } from "../support/memory-model.ts";

const model = await startMemoryModel(() => {
  model.requests.length = 0;
  return SILENT;
});
process.send?.(model.url);
process.on("disconnect", () => process.exit());
