name: Tic-tac-toe
description: Fill a row, a column or a diagonal.
size: 3
win:
  - line: side
