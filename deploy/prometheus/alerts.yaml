groups:
  - name: perfectplay
    rules:
      - alert: PerfectplayDown
        expr: absent(up{job="perfectplay"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No replica is up.}
      - alert: PerfectplaySolverFailed
        expr: sum(increase(perfectplay_positions_total{outcome="internal"}[10m])) > 0
        labels: {severity: critical}
        annotations: {summary: The solver failed on a position. That is a bug.}
      - alert: PerfectplayBacklog
        expr: max(perfectplay_oldest_wait_seconds) > 30
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Work waits over 30 seconds for a worker. Add replicas.}
      - alert: PerfectplayRefusingCalls
        expr: sum(rate(perfectplay_calls_total{code="ResourceExhausted"}[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Calls keep hitting a limit. The logs name it.}
