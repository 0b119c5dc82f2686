-- Why a verdict is skipped or failed, as a code. `banks` has it beside last_reason.
alter table reviews add column reason_code text;
alter table banks add column last_reason_code text;

-- Release 0.1.0 recorded only a sentence. This gives its code, for old rows here and for old records in the projector.
create function reason_code_of(reason text) returns text language sql immutable as $$
  select case
    when reason in ('no cue', 'between intervals') then 'no-cue'
    when reason like 'the arm %' then 'arm-off'
    when reason like 'the recording %' then 'not-recorded'
    when reason ~ '^the (run''s|daily) budget .*\(--(run|daily)-(tokens|usd)\)'
      then substring(reason from '\(--((?:run|daily)-(?:tokens|usd))\)')
    when reason like 'the rate limit %' then 'tokens-per-minute'
    when reason like 'the circuit breaker %' then 'breaker-open'
    when reason = 'the coach is overloaded' then 'overloaded'
    when reason like 'HTTP 402:%' or reason ~*
      '^HTTP 4..:.*(insufficient_quota|exceeded your current quota|credit balance|usage limit|spend limit)'
      then 'quota-spent'
    when reason ~ '^HTTP 40[13]:' then 'key-refused'
    when reason like 'HTTP 404:%' then 'model-not-found'
    when reason like 'HTTP 429:%' then 'rate-limited'
    when reason ~ '^HTTP (400|413|422):' then 'request-refused'
    when reason like 'HTTP %' or reason like 'the server''s answer %' then 'provider-error'
    when reason like 'no answer within the deadline %' then 'timeout'
    when reason like 'the reply was cut off %' then 'reply-cut-off'
    when reason ~ '^the (reply|reminder) ' then 'unreadable-reply'
    when reason like 'the prompt does not fit %' then 'prompt-too-long'
    when reason ~ '^(connect|getaddrinfo|read|write) E[A-Z_]+|^other side closed|^Connect Timeout' then 'unreachable'
    else 'other'
  end
$$;

update reviews set reason_code = reason_code_of(reason) where verdict in ('skipped', 'failed');
update banks set last_reason_code = reason_code_of(last_reason) where last_verdict in ('skipped', 'failed');

create or replace view bi_reviews as
select run_id, generation, id as review_id, at, first_step, last_step, trigger, verdict, reason, reminder,
  settings::jsonb as settings, json_array_length(calls) as model_calls, tokens, cost_usd, latency_ms, reason_code
from reviews;

-- Whether some offset before `next` had no record, as when a retention has deleted it.
alter table offsets add column has_gaps boolean not null default false;
