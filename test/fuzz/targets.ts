import type fc from "fast-check";
import { batches } from "./batches.ts";
import { files } from "./files.ts";
import { replies } from "./replies.ts";
import { requests, splicing } from "./requests.ts";
import { shell } from "./shell.ts";
import { damagedStreams, streams } from "./streams.ts";
import { traces } from "./traces.ts";

export const TARGETS = {
  streams,
  "damaged-streams": damagedStreams,
  requests,
  splicing,
  files,
  traces,
  shell,
  replies,
  batches,
} as Record<string, fc.IAsyncProperty<unknown[]>>;
