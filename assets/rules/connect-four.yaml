name: Connect Four
description: Drop discs into columns, and line up four.
size: 7x6
gravity: true
win:
  - line: 4
