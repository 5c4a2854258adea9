name: Gomoku
description: Five or more in a row, on a large board.
size: 15
win:
  - line: 5
