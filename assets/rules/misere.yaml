name: Misère
description: "Tic-tac-toe turned round: whoever fills a line loses."
size: 3
misere: true
win:
  - line: side
