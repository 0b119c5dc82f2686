import { Alert, Badge } from "@mantine/core";
import { AlertFillIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { type Shape, useApi } from "../api.ts";
import { counted } from "../format.ts";

/** Errors stand above every page, so that memory cannot stop unseen. */
export function ErrorBanners(): ReactNode {
  const { data, error } = useApi<Shape<"health">>("/health");
  const errors = error
    ? [{ message: error.message, fix: "What you see may be out of date. This page keeps trying." }]
    : (data?.problems ?? []).filter((problem) => problem.level === "error");
  return errors.map(({ message, fix }, index) => (
    <Alert
      key={index}
      variant="filled"
      color="red.9"
      icon={<AlertFillIcon />}
      title={message}
      mb="md"
      className="error-banner"
    >
      {fix}
    </Alert>
  ));
}

export function HealthBadge(): ReactNode {
  const { data, error } = useApi<Shape<"health">>("/health");
  if (!data && !error) return null;
  const problems = data?.problems ?? [];
  const failing = error || problems.some((problem) => problem.level === "error");
  return (
    <Link href="/health" className="bare">
      <Badge variant="dot" color={failing ? "red" : problems.length > 0 ? "orange" : "teal"}>
        {error ? "Offline" : problems.length > 0 ? counted(problems.length, "problem") : "Healthy"}
      </Badge>
    </Link>
  );
}
