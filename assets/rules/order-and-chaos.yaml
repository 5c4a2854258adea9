name: Order and Chaos
description: Both place either mark. Order wants five alike in a row, and Chaos a full board.
size: 6
marks: any
breaker: true
win:
  - line: 5
    exact: true
