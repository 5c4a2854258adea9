name: Gomoku, exact five
description: Five in a row, where six or more count for nothing.
size: 15
win:
  - line: 5
    exact: true
