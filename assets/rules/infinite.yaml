name: Infinite
description: Each keeps three marks, and a fourth takes the oldest away.
size: 3
keep: 3
win:
  - line: 3
