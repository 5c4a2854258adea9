name: Connect6
description: Two stones a turn, after one in the first. Six or more in a row win.
size: 19
per_turn: 2
first_turn: 1
win:
  - line: 6
