// Loaded first by every process of a benchmark: it reports the heap on request, and ends with the driver.
process.on("message", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  process.send(heapUsed + external);
});
process.on("disconnect", () => process.exit(1));
process.channel?.unref();
