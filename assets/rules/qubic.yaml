name: Qubic
description: Four in a row in a cube, whose layers lie side by side.
size: 4x4x4
win:
  - line: side
