// Runs before each test file. Files share their worker's process, so that libraries load once and not for every file.
// Each file still gets its own copy of the project's modules, and leaves no stub behind.
import { afterAll, vi } from "vitest";

vi.resetModules();

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  // Forgets what vi.mock replaced. Vitest does this only between isolated files, and has no public call for it.
  (globalThis as unknown as { __vitest_mocker__: { reset(): void } }).__vitest_mocker__.reset();
});
