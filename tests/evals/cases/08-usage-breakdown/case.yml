title: Break usage down by a chosen dimension
body: |
  Adds `usage_by`, behind the new "Group by" menu. It returns the largest groups and folds the rest into one remainder, so that the chart stays readable.
comments: []
deleted: []
defects: []
