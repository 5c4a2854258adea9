name: Wild
description: Place an X or an O, as you like. Whoever completes a line wins.
size: 3
marks: any
win:
  - line: side
