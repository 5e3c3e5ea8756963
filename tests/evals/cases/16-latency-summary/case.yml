title: Add percentiles to the latency summary
body: |
  The mean hides slow requests. The summary now has the median, p95 and p99, by the nearest-rank method. The maximum comes from the same lookup, which saves a pass over the samples.
comments: []
deleted: []
defects: []
