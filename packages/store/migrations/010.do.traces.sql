-- The W3C trace context of the agent's model call, under which the step's review and checks are exported as spans.
alter table steps add column traceparent text;
