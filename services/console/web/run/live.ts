import { useDocumentVisibility, useThrottledCallback } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";
import { type Parameters, runPath, withQuery } from "../address.ts";
import { queries, request, useApi } from "../api.ts";

/** The stream brings a run's own events. This is for the rest, such as a new sub-agent or a loop that analytics found. */
const POLL_MS = 15_000;
const RETRY_MS = 2000;

export function useRunApi<T>(runId: string, part: string, parameters: Parameters = {}): UseQueryResult<T> {
  return useApi(runPath(runId) + part, parameters, POLL_MS);
}

/** Reads the run again whenever the log has a new event of it. A hidden tab closes its stream, as a browser allows few connections. */
export function useLiveRun(runId: string): void {
  const visible = useDocumentVisibility() === "visible";
  const refresh = useThrottledCallback(async () => {
    const ofRun = {
      predicate: ({ queryKey }: { queryKey: readonly unknown[] }) =>
        String(queryKey[0]).startsWith(runPath(runId)),
    };
    // A read in flight may be older than that event, but to cancel it could starve a page of a busy run.
    if (queries.isFetching(ofRun) > 0)
      await queries.refetchQueries({ ...ofRun, fetchStatus: "fetching" }, { cancelRefetch: false });
    await queries.invalidateQueries(ofRun, { cancelRefetch: false });
  }, 400);
  useEffect(() => {
    if (!visible) return;
    const left = new AbortController();
    void follow(runId, refresh, left.signal);
    return () => left.abort();
  }, [runId, visible, refresh]);
}

async function follow(runId: string, onEvent: () => void, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      const { body } = await request(withQuery("/stream", { run: runId }), { signal });
      await body?.pipeTo(new WritableStream({ write: onEvent }));
    } catch {
      // The banner above the page says when the console is out of reach.
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
