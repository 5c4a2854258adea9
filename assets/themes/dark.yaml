# Colours are numbers in the 256-colour palette, which needs no true-colour terminal.
background: 234
text: 253
muted: 245
grid: 240
accent: 222
warning: 210
cursor: 237
# By seat. Marks that are not part of a win fade.
seats: [81, 211, 150, 215, 141, 255]
faded_seats: [24, 95, 65, 94, 60, 243]
# A free tile or a small board of ultimate, and the small board that is in play.
tile: 236
lit: 239
# Stones and chess pieces. An edge keeps two large stones of one colour apart.
black: 16
white: 231
stone_edges: [237, 250]
# Gomoku.
wood: 179
wood_lines: 94
wood_signs: 124
# Connect Four.
rack: 26
discs: [196, 220, 41, 208, 201, 255]
faded_discs: [88, 100, 22, 94, 90, 243]
disc_letters: [88, 94, 22, 94, 90, 243]
# Chess: light and dark squares, the same for the last move, and the piece in hand.
squares: [180, 137]
last_squares: [186, 143]
chosen: 71
