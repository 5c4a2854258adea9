# Colours are numbers in the 256-colour palette, which needs no true-colour terminal.
background: 234
text: 253
# Text of lesser importance.
muted: 245
# Grid lines and borders.
grid: 240
# Text that should stand out.
accent: 222
warning: 210
# The background of whatever the cursor is on.
cursor: 237
# Each seat's marks, in turn order. When a game is won, the marks that are not part of the win fade.
seats: [81, 211, 150, 215, 141, 255]
faded_seats: [24, 95, 65, 94, 60, 243]
# The background of a free tile, or of a small board in ultimate.
tile: 236
# The background of a small board in which the next move may be made.
lit: 239
# Stones and chess pieces.
black: 16
white: 231
# The board of gomoku: its surface, its lines, and signs on it such as the cursor and the last move.
wood: 179
wood_lines: 94
wood_signs: 124
# Connect Four: the frame, each seat's discs, those discs when faded, and the letters on them.
rack: 26
discs: [196, 220, 41, 208, 201, 255]
faded_discs: [88, 100, 22, 94, 90, 243]
disc_letters: [88, 94, 22, 94, 90, 243]
# Chess: the light and the dark squares.
squares: [180, 137]
# The light and the dark squares of the last move.
last_squares: [186, 143]
# The square of the piece that has been picked up, and the dots on which it may land.
chosen: 71
