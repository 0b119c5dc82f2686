# Prometheus alert rules. They expect Onbook's services in a job named "onbook", as in prometheus.yml.
groups:
  - name: onbook
    rules:
      - alert: OnbookNotReviewing
        expr: max(onbook_problem{code="stalled"}) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Steps are arriving and nothing is being reviewed.
          description: The console's Health page and onbook doctor name the cause.

      - alert: OnbookBackingDown
        expr: max by (code) (onbook_problem{code=~"log|database"}) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The console cannot reach the {{ $labels.code }}.
          description: Agents' calls still go through, without new reminders. Run onbook doctor.

      - alert: OnbookServiceDown
        expr: up{job="onbook"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          description: If it is a gateway, the agents that use it cannot reach their model.

      - alert: OnbookUnwatched
        expr: absent(onbook_problem)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No console is being scraped.
          description: The console measures lag and stalls, so those alerts cannot fire.

      - alert: OnbookEventsDropped
        expr: sum by (reason) (increase(onbook_gateway_dropped_events_total[10m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A gateway dropped events ({{ $labels.reason }}).
          description: Those steps will never be reviewed. Check its spool, its disk and its way to Kafka.

      - alert: OnbookSpoolGrowing
        expr: onbook_gateway_spool_events > 1000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} holds {{ $value }} events that the log lacks."
          description: Check that it reaches Kafka and the registry.

      - alert: OnbookConsumerLag
        expr: max by (consumer) (onbook_consumer_lag_seconds) > 30
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.consumer }} service is {{ $value | humanizeDuration }} behind the log.
          description: Check its log, or start another.

      - alert: OnbookReviewLag
        expr: max(onbook_review_lag_seconds) > 180
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A step has waited {{ $value | humanizeDuration }} for its review.
          description: Raise --max-reviews, or add a coach.

      - alert: OnbookReviewsFailing
        expr: >-
          sum(rate(onbook_verdicts_total{verdict="failed"}[10m]))
          / sum(rate(onbook_verdicts_total{verdict!="skipped"}[10m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of reviews fail."
          description: Run onbook doctor with the coach's settings.

      - alert: OnbookBudgetNearlySpent
        expr: >-
          max(onbook_daily_usd / onbook_daily_usd_limit) > 0.8
          or max(onbook_daily_tokens / onbook_daily_tokens_limit) > 0.8
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of today's budget is spent."
          description: Raise --daily-usd or --daily-tokens, or reviews stop until midnight UTC.

      - alert: OnbookDeadLetters
        expr: max(onbook_open_dead_letters) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} records could not be read."
          description: The console's Health page has the reasons, and resends them.
