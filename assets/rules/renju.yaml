name: Renju
description: Gomoku as clubs play it. The first player has points that are forbidden.
size: 15
renju: true
win:
  - line: 5
