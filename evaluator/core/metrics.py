"""The metrics that a run has besides one for each check."""

PASS_RATE = "pass_rate"
# In seconds, over every answered turn. The values are the percentiles.
LATENCIES = {"latency_p50": 0.5, "latency_p95": 0.95}
# A case's mean, which its history keeps.
LATENCY = "latency"
TIMES = frozenset({*LATENCIES, LATENCY})
