title: Bound the thumbnail cache by bytes
body: |
  The cache grew without limit and the pods were restarted for memory about once a day. It now has a byte budget and evicts the least recently used entries. `Get` takes the full lock because it reorders the list.
comments: []
deleted: []
defects: []
