# Colours are numbers in the 256-colour palette, which needs no true-colour terminal.
background: 234
text: 253
muted: 245
grid: 240
accent: 222
warning: 210
cursor: 237
seats: [81, 211, 150, 215, 141, 255]
ghosts: [24, 95, 65, 94, 60, 243]
# Chess: light and dark squares, White and Black, and the piece in hand.
squares: [137, 95]
pieces: [231, 16]
chosen: 100
