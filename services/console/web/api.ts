import {
  keepPreviousData,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import type { z } from "zod";
import type * as shapes from "../src/shapes/index.ts";
import { type Parameters, withQuery } from "./address.ts";

type Json<T> = T extends Date ? string : T extends object ? { [Key in keyof T]: Json<T[Key]> } : T;

/** A shape of the API as it arrives, with its times as text. */
export type Shape<Name extends keyof typeof shapes> = Json<z.output<(typeof shapes)[Name]>>;
export type Page<Key extends string, Name extends keyof typeof shapes> = Record<Key, Shape<Name>[]> & {
  next: string | null;
};

const TOKEN_KEY = "onbook-token";
const POLL_MS = 3000;

/** An answer with a 4xx or 5xx status. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The console may be on this machine, so a browser that believes itself offline must still ask. */
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", gcTime: 30_000 },
    mutations: { networkMode: "always" },
  },
});

export function hasToken(): boolean {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

/** Kept in this browser, for all its tabs. Null signs them all out. */
export function setToken(token: string | null): void {
  if (token === null) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, token);
  void queries.resetQueries();
}

addEventListener("storage", ({ key }) => {
  if (key === TOKEN_KEY || key === null) void queries.resetQueries();
});

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.body ? { "content-type": "application/json" } : {});
  // Encoding leaves every valid token as it is, and keeps a mistyped one from making an illegal header.
  if (hasToken()) headers.set("x-onbook-token", encodeURIComponent(localStorage.getItem(TOKEN_KEY) ?? ""));
  const response = await fetch(`/api${path}`, { ...init, headers }).catch(() =>
    Promise.reject(new Error("The console does not answer.")),
  );
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new HttpError(response.status, answer.error ?? `The console answered ${response.status}.`);
}

/** Reads from the API, and again every `everyMs` while the page is visible. */
export function useApi<T>(
  path: string,
  parameters: Parameters = {},
  everyMs: number = POLL_MS,
): UseQueryResult<T> {
  const address = withQuery(path, parameters);
  return useQuery({
    queryKey: [address],
    queryFn: async ({ signal }) => (await request(address, { signal })).json(),
    refetchInterval: everyMs,
    placeholderData: keepPreviousData,
  });
}

export function useInfo(): UseQueryResult<Shape<"info">> {
  return useApi("/info", {}, 30_000);
}

export function mayAct(): boolean {
  return queries.getQueryData<Shape<"info">>(["/info"])?.mayAct ?? false;
}

/** The one team that the token opens. Null if it opens all. */
export function ownTeam(): string | null {
  return queries.getQueryData<Shape<"info">>(["/info"])?.team ?? null;
}

export interface Act {
  path: string;
  body?: object;
  method?: "POST" | "DELETE";
}

/** An operator's action. It stays pending until the page shows its effect. */
export function useAct(): UseMutationResult<{ projected: boolean }, Error, Act | (() => Act)> {
  return useMutation({
    mutationFn: async (act) => {
      const { path, body, method = "POST" } = typeof act === "function" ? act() : act;
      return (await request(path, { method, body: JSON.stringify(body) })).json();
    },
    onSuccess: () => queries.invalidateQueries(),
  });
}
