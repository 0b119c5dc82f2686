import { Alert, Button, Center, Group, Loader, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { UseQueryResult } from "@tanstack/react-query";
import type { MouseEvent, ReactNode } from "react";
import { Link } from "wouter";
import { useView } from "../address.ts";
import { HttpError } from "../api.ts";
import { ago } from "../format.ts";

/** The head of a page, which also names the tab. Its children are the page's controls. */
export function Heading({
  title,
  about,
  children,
}: {
  title: string;
  about?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  useDocumentTitle(`${title} · Onbook`);
  return (
    <Group justify="space-between" align="flex-start" mb="sm" gap="xs">
      <div className="heading">
        <Title order={1} fz={20} lineClamp={2}>
          {title}
        </Title>
        {about && (
          <Text component="div" size="sm" c="dimmed" mt={2}>
            {about}
          </Text>
        )}
      </div>
      {children}
    </Group>
  );
}

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="panel" aria-label={title} tabIndex={-1}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Stands where there is nothing to list. */
export function Hint({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed" p="md">
      {children}
    </Text>
  );
}

export function Failure({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Alert color="red" p="xs" m="xs">
        {error.message}
      </Alert>
    )
  );
}

/** Data that has once arrived stays while a later read fails: the banner above the page says so. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children(data: T): ReactNode;
}): ReactNode {
  // What has been forgotten must leave the page. Through any other error, the last answer stays.
  const isGone = query.error instanceof HttpError && query.error.status === 404;
  if (query.data !== undefined && !isGone) return children(query.data);
  if (query.error) return <Failure error={query.error} />;
  return (
    <Center p="xl">
      <Loader size="sm" role="status" aria-label="Loading" />
    </Center>
  );
}

/** Cursor paging, kept in the address under `name`. The browser's Back is the previous page. */
export function Pager({ next, name = "cursor" }: { next: string | null; name?: string }): ReactNode {
  const view = useView();
  if (!next && !view.get(name)) return null;
  return (
    <Group justify="flex-end" gap="xs" className="foot">
      {view.get(name) && (
        <Button component={Link} href={view.href({ [name]: null })} onClick={showPanelStart}>
          First page
        </Button>
      )}
      {next && (
        <Button component={Link} href={view.href({ [name]: next })} onClick={showPanelStart}>
          Next page
        </Button>
      )}
    </Group>
  );
}

/** Another page of a list is read from its start. The button may be gone there, so the list takes the focus. */
function showPanelStart({ currentTarget }: MouseEvent<HTMLElement>): void {
  const panel = currentTarget.closest("section");
  if (!panel) return;
  panel.focus({ preventScroll: true });
  if (panel.getBoundingClientRect().top + scrollY < innerHeight / 2) scrollTo(0, 0);
  else panel.scrollIntoView({ block: "start" });
}

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time)}
    </time>
  );
}
