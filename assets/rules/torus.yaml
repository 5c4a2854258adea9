name: Torus
description: The board has no edges. A line that leaves it comes back opposite.
size: 9
wrap: true
win:
  - line: 5
