name: Squares
description: Six in a row, or a block of four.
size: 7
win:
  - line: 6
  - shape: ["XX", "XX"]
