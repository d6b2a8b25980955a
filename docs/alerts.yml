# Prometheus alert rules for a service on Once. Each names its recipe in runbook.md.
# Gauges that come from the database are the same on every instance, hence max and not sum.
groups:
  - name: once
    rules:
      - alert: OnceConsumerStopped
        expr: min by (job, consumer) (once_consumer_up) == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} is stopped, paused, stuck or waiting on some instance"
          action: "`once status` says why. Runbook: A bad release, A poison event, A gap."

      - alert: OnceLagGrowing
        expr: max by (job, consumer) (once_lag) > 10000 and max by (job, consumer) (deriv(once_lag[10m])) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} is {{ $value | humanize }} records behind, and falling back"
          action: "If `once status` shows no trouble, add instances."

      - alert: OnceParkingFast
        expr: |
          sum by (job, consumer) (increase(once_records_total{outcome="parked"}[5m])) > 100
          and max by (job, consumer) (once_parked) > 100
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.consumer }} parked {{ $value | humanize }} records in five minutes"
          action: "`once parked` groups them by cause. Runbook: A bad release."

      - alert: OnceEventParked
        expr: max by (job, consumer) (once_parked_oldest_seconds) > 3600
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.consumer }} has had an event parked for {{ $value | humanizeDuration }}"
          action: "`once parked`. Runbook: A poison event."

      - alert: OnceDestinationPaused
        expr: max by (job, destination) (once_outbox_paused) == 1
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "Nothing is being sent to {{ $labels.destination }}"
          action: "`once status` says why. Runbook: A partner's outage."

      - alert: OnceDeliveriesLate
        expr: max by (job, destination) (once_outbox_oldest_age_seconds) > 900
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "A message for {{ $labels.destination }} has waited {{ $value | humanizeDuration }}"
          action: "`once deliveries`. Runbook: A partner's outage."

      - alert: OnceDeliveriesNeedDecision
        expr: max by (job, destination, status) (once_outbox_backlog{status=~"failed|unknown"}) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} messages for {{ $labels.destination }} are {{ $labels.status }}, and hold their keys"
          action: "`once deliveries`. Runbook: A partner's outage, A restored database."
