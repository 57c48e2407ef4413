rule_files: [alerts.yaml]

tests:
  - name: a healthy replica raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="perfectplay"}', values: 1+0x15}
      - {series: 'perfectplay_positions_total{outcome="answered"}', values: 0+1000x15}
      - {series: 'perfectplay_positions_total{outcome="internal"}', values: 0+0x15}
      - {series: perfectplay_oldest_wait_seconds, values: 2+0x15}
      - {series: 'perfectplay_calls_total{code="Ok"}', values: 0+100x15}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}
  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="perfectplay"}', values: 0+0x15}
      - {series: 'perfectplay_positions_total{outcome="internal"}', values: 0+1x15}
      - {series: perfectplay_oldest_wait_seconds, values: 60+0x15}
      - {series: 'perfectplay_calls_total{code="ResourceExhausted"}', values: 0+100x15}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: "{}", value: 4}]
