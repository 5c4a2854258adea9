name: Squares
description: Five in a row, or a block of four.
size: 7
win:
  - line: 5
  - shape: ["XX", "XX"]
