/** The columns of an `Exposure` but for `delivered`, from `s` of `run_summaries` and `r` of `runs`. */
export const EXPOSURE_COLUMNS = `s.labels ->> 'arm' as arm, r.labels as own_labels, s.team, s.started_at, s.last_at, s.imported,
  s.origin is not distinct from 'trace' as traced,
  s.muted or (s.suppressed > 0 and exists (
    select from reviews where run_id = s.id and verdict = 'suppressed' and reason = 'the run is muted')) as muted,
  (select min(reason) from deliveries
   where run_id = s.id and reason in ('off', 'shadow', 'muted') and delivered_at is null) as withheld,
  s.reminded + s.silent + s.suppressed = 0 and s.last_verdict is not null as never_reviewed`;
