import {
  ActionIcon,
  Badge,
  Button,
  Group,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { fromPathSegment } from "@onbook/service/path-segment";
import { MoonIcon, SunIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { HttpError, hasToken, type Shape, setToken, useApi, useInfo } from "../api.ts";
import { ModeBadge } from "../parts/badges.tsx";
import { Heading, Hint, Loaded } from "../parts/frames.tsx";
import { RunPage } from "../run/page.tsx";
import { ErrorBanners, HealthBadge } from "./health-status.tsx";
import { PAGES } from "./pages.tsx";
import { SignIn } from "./sign-in.tsx";

export function Shell(): ReactNode {
  const info = useInfo();
  const locked = useRef(false);
  // A query that has never had data forgets its error while it is asked again, which would clear the form.
  if (!info.isPending) locked.current = info.error instanceof HttpError && info.error.status === 401;
  if (locked.current) return <SignIn refused={hasToken() && info.isError} />;
  if (!info.isFetched) return <Loaded query={info}>{() => null}</Loaded>;
  return <Frame mayAct={info.data?.mayAct ?? true} team={info.data?.team ?? null} />;
}

function Frame({ mayAct, team }: { mayAct: boolean; team: string | null }): ReactNode {
  const path = usePathname();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current === path) return;
    shown.current = path;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <>
      <a className="skip" href="#main">
        Skip to the page
      </a>
      <header className="top">
        <Link href="/" className="brand">
          <img src="/assets/icon.svg" alt="" width={22} height={22} />
          Onbook
        </Link>
        <nav aria-label="Pages">
          {PAGES.map(({ path: to, name, Icon }) => (
            <Link key={to} href={to} aria-current={to === path ? "page" : undefined}>
              <Icon size={14} />
              {name}
            </Link>
          ))}
        </nav>
        <Group gap="xs" wrap="nowrap" className="tools">
          <FleetMode prefix={team ? "team: " : "fleet: "} />
          <HealthBadge />
          {team && <Badge color="gray">team {team}</Badge>}
          {!mayAct && <Badge color="gray">read-only</Badge>}
          {hasToken() && <Button onClick={() => setToken(null)}>Sign out</Button>}
          <SchemeButton />
        </Group>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        <ErrorBanners />
        {pageAt(path)}
      </main>
    </>
  );
}

function pageAt(path: string): ReactNode {
  const found = PAGES.find((page) => page.path === path);
  if (found) return <found.Page />;
  // The router's own matching decodes twice, which would change an id that holds a percent sign.
  const runId = /^\/runs\/([^/]+)$/.exec(path)?.[1];
  if (runId) return <RunPage key={runId} id={fromPathSegment(decodeURIComponent(runId))} />;
  return (
    <>
      <Heading title="No such page" />
      <Hint>
        Nothing is at this address. <Link href="/">See the fleet.</Link>
      </Hint>
    </>
  );
}

function FleetMode({ prefix }: { prefix: string }): ReactNode {
  const mode = useApi<Shape<"modes">>("/modes").data?.fleet ?? "on";
  return (
    mode !== "on" && (
      <Link href="/modes" className="bare">
        <ModeBadge mode={mode} prefix={prefix} />
      </Link>
    )
  );
}

function SchemeButton(): ReactNode {
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      aria-label={`Use ${other} colours`}
      onClick={() => setColorScheme(other)}
    >
      {other === "dark" ? <MoonIcon /> : <SunIcon />}
    </ActionIcon>
  );
}
