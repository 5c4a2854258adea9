name: Three-player
description: Four in a row for three. Someone has to block, and it may have to be you.
size: 7
players: 3
win:
  - line: 4
