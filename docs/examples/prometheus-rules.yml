# Alert rules for one or more `vantage watch --metrics` observers, scraped under the job name `vantage`.
# An observer exports no health figure for what it can't see, so these rules stay quiet about it too.
groups:
  - name: vantage
    rules:
      - alert: VantageObserverDown
        expr: up{job="vantage"} == 0 or vantage_observer_state{state="blind"} == 1
        for: 2m
        annotations:
          summary: 'The observer at {{ $labels.instance }} is down or blind'

      # Fires only if no observer sees the machine, and at least one of them is not blind itself.
      - alert: VantageMachineNotVisible
        expr: |
          max by (machine) (
            vantage_machine_visibility{state="not-visible"} == 1
              and on (instance) vantage_observer_state{state="seeing"} == 1
          )
          unless on (machine) vantage_machine_visibility{state=~"visible|partial"} == 1
        for: 2m
        annotations:
          summary: 'No observer can see {{ $labels.machine }}'

      - alert: VantageHeartbeatStale
        expr: max by (machine, name) (vantage_heartbeat_needs_you) == 1
        for: 30s
        annotations:
          summary: 'Heartbeat {{ $labels.name }} on {{ $labels.machine }} has stopped'

      - alert: VantageAgentNeedsYou
        expr: |
          max by (machine, project, session, state) (
            vantage_agent_state and on (instance, machine, kind, session) vantage_agent_needs_you == 1
          )
        for: 45s
        annotations:
          summary: '{{ $labels.project }} on {{ $labels.machine }}: {{ $labels.state }}'

      - alert: VantageContextHigh
        expr: max by (machine, project, session) (vantage_agent_context_pressure_ratio) >= 0.85
        annotations:
          summary: '{{ $labels.project }} on {{ $labels.machine }}: context at {{ $value | humanizePercentage }}'

      - alert: VantageUnprovenClaim
        expr: max by (machine, project, session) (vantage_agent_unproven_claim) == 1
        for: 5m
        annotations:
          summary: '{{ $labels.project }} on {{ $labels.machine }} said done without proof'

      - alert: VantageHasAProblem
        expr: vantage_problems > 0
        for: 10m
        annotations:
          summary: 'The observer at {{ $labels.instance }} has a {{ $labels.kind }} problem'
