-- The run in which a model called one of Onbook's own MCP tools, for clients that send only the call's id.
-- Gateways alone write and prune it.
create table mcp_calls (
  -- A hash of the call's id and its team or token.
  key text primary key,
  run_id text not null,
  at timestamptz not null default now()
);
create index mcp_calls_run on mcp_calls (run_id);
create index mcp_calls_by_time on mcp_calls (at);
