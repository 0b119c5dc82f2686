import { toPathSegment } from "@onbook/service/path-segment";
import { useEffect, useState } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export type Parameters = Record<string, string | number | string[] | null | undefined>;

function changed(search: URLSearchParams, parameters: Parameters): string {
  for (const [name, values] of Object.entries(parameters)) {
    search.delete(name);
    for (const value of [values ?? []].flat()) if (value !== "") search.append(name, String(value));
  }
  return search.size > 0 ? `?${search}` : "";
}

export function withQuery(path: string, parameters: Parameters): string {
  return path + changed(new URLSearchParams(), parameters);
}

/** A run's page. The API has the same path under /api. */
export function runPath(runId: string, parameters: Parameters = {}): string {
  return withQuery(`/runs/${toPathSegment(runId)}`, parameters);
}

export interface View {
  get(name: string): string | undefined;
  all(name: string): string[];
  /** This page's address with other parameters. Null removes one. */
  href(changes: Parameters): string;
  /** Goes there. While typing or dragging, `replace` keeps the history short. */
  set(changes: Parameters, options?: { replace: boolean }): void;
}

/** A page's state, which lives in its query string so that every view has an address. */
export function useView(): View {
  const search = new URLSearchParams(useSearch());
  const href = (changes: Parameters): string =>
    location.pathname + changed(new URLSearchParams(location.search), changes);
  return {
    get: (name) => search.get(name) ?? undefined,
    all: (name) => search.getAll(name),
    href,
    set: (changes, options) => navigate(href(changes), options),
  };
}

/** Counts the links that were followed, even to the address already shown. The router announces each as an event. */
export function useLinksFollowed(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const increase = (): void => setCount((before) => before + 1);
    addEventListener("pushState", increase);
    return () => removeEventListener("pushState", increase);
  }, []);
  return count;
}
