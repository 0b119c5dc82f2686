import * as library from "../../packages/client/src/index.ts";
import { COMMANDS } from "../../services/cli/src/commands/index.ts";
import { optionsOf } from "../../services/cli/src/settings.ts";
import type { Stack } from "../support/stack.ts";

/** Flags, routes and exports, which a later release may add to but never take away. */
export async function publicNames(stack: Stack): Promise<string[]> {
  const names = Object.keys(library).map((name) => `export ${name}`);
  for (const load of Object.values(COMMANDS)) {
    const { name, settings } = await load();
    names.push(...optionsOf(settings).map((option) => `onbook ${name} ${option.long}`));
  }
  for (const url of [`${stack.url}/api/openapi.json`, `${stack.gatewayUrl}/onbook/v1/openapi.json`]) {
    const { paths } = await (await fetch(url)).json();
    for (const [path, methods] of Object.entries<object>(paths))
      names.push(...Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
  }
  return names.sort();
}

/** What the API says at each address. None of them depends on the time. */
export async function answersAt(stack: Stack, addresses: string[]): Promise<Record<string, unknown>> {
  return Object.fromEntries(
    await Promise.all(addresses.map(async (address) => [address, await stack.api(address)])),
  );
}
