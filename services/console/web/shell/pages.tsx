import {
  AlertIcon,
  BeakerIcon,
  CommentIcon,
  CreditCardIcon,
  GitCompareIcon,
  type Icon,
  LightBulbIcon,
  PulseIcon,
  RowsIcon,
  SlidersIcon,
} from "@primer/octicons-react";
import type { ComponentType } from "react";
import { CostPage } from "../cost/page.tsx";
import { EvalPage } from "../eval/page.tsx";
import { FleetPage } from "../fleet/page.tsx";
import { HealthPage } from "../health/page.tsx";
import { LessonsPage } from "../lessons/page.tsx";
import { FailuresPage } from "../lists/failures.tsx";
import { GenerationsPage } from "../lists/generations.tsx";
import { ModesPage } from "../lists/modes.tsx";
import { RemindersPage } from "../lists/reminders.tsx";

/** In the order of the navigation. A run's page is reached from these. */
export const PAGES: { path: string; name: string; Icon: Icon; Page: ComponentType }[] = [
  { path: "/", name: "Fleet", Icon: RowsIcon, Page: FleetPage },
  { path: "/reminders", name: "Reminders", Icon: CommentIcon, Page: RemindersPage },
  { path: "/failures", name: "Failures", Icon: AlertIcon, Page: FailuresPage },
  { path: "/lessons", name: "Lessons", Icon: LightBulbIcon, Page: LessonsPage },
  { path: "/cost", name: "Cost", Icon: CreditCardIcon, Page: CostPage },
  { path: "/generations", name: "Generations", Icon: GitCompareIcon, Page: GenerationsPage },
  { path: "/eval", name: "Eval", Icon: BeakerIcon, Page: EvalPage },
  { path: "/modes", name: "Modes", Icon: SlidersIcon, Page: ModesPage },
  { path: "/health", name: "Health", Icon: PulseIcon, Page: HealthPage },
];
