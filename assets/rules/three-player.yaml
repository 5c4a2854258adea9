name: Three-player
description: Five in a row for three. Someone has to block, and it may have to be you.
size: 9
players: 3
win:
  - line: 5
