// Settings of V8's garbage collector, each for a kind of process that its defaults serve badly.
import { setFlagsFromString } from "node:v8";

/** By default V8 lets the heap grow to several times what is in use, before it collects what has outlived its youth. */
export function growHeapSlowly(): void {
  setFlagsFromString("--heap-growing-percent=30");
}

/**
 * Where V8 has seen objects live long, it makes later ones among the old at once. Those of a call then keep its body
 * until a full collection, and under load there is one every 200 calls. That was a quarter of a gateway's CPU time.
 */
export function startAllObjectsYoung(): void {
  setFlagsFromString("--no-allocation-site-pretenuring");
}
