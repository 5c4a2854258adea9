name: Notakto
description: Both place X, and whoever completes a line loses.
size: 3
marks: shared
misere: true
win:
  - line: side
