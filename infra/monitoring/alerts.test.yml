# promtool test rules alerts.test.yml. All is well for ten minutes, and then everything goes wrong.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - { series: 'onbook_problem{code="stalled"}', values: 0x10 1x20 }
      - { series: 'onbook_problem{code="database"}', values: 0x10 1x20 }
      - { series: 'up{job="onbook", instance="coach"}', values: 1x10 0x20 }
      - { series: 'onbook_gateway_dropped_events_total{reason="disk"}', values: 0x10 1+1x20 }
      - { series: onbook_gateway_spool_events, values: 20x10 5000x20 }
      - { series: 'onbook_consumer_lag_seconds{consumer="projector"}', values: 3x10 60x20 }
      - { series: onbook_review_lag_seconds, values: 20x10 600x20 }
      - { series: 'onbook_verdicts_total{verdict="silent"}', values: 0+100x31 }
      - { series: 'onbook_verdicts_total{verdict="failed"}', values: 0+1x10 60+50x20 }
      - { series: onbook_daily_usd, values: 10x10 90x20 }
      - { series: onbook_daily_usd_limit, values: 100x31 }
      - { series: onbook_open_dead_letters, values: 0x10 2x20 }
    promql_expr_test:
      - expr: ALERTS
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="OnbookNotReviewing"}', value: 1 }
          - { labels: '{alertname="OnbookBackingDown"}', value: 1 }
          - { labels: '{alertname="OnbookServiceDown"}', value: 1 }
          - { labels: '{alertname="OnbookEventsDropped"}', value: 1 }
          - { labels: '{alertname="OnbookSpoolGrowing"}', value: 1 }
          - { labels: '{alertname="OnbookConsumerLag"}', value: 1 }
          - { labels: '{alertname="OnbookReviewLag"}', value: 1 }
          - { labels: '{alertname="OnbookReviewsFailing"}', value: 1 }
          - { labels: '{alertname="OnbookBudgetNearlySpent"}', value: 1 }
          - { labels: '{alertname="OnbookDeadLetters"}', value: 1 }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - { labels: '{alertname="OnbookUnwatched"}', value: 1 }
