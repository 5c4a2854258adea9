background: 231
text: 235
muted: 242
grid: 248
accent: 130
warning: 160
cursor: 254
seats: [26, 161, 28, 166, 91, 236]
ghosts: [153, 218, 151, 216, 183, 249]
squares: [137, 95]
pieces: [231, 16]
chosen: 100
