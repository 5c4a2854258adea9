# Blue against orange, with the other seats set apart by brightness as well as by hue.
background: 233
text: 255
muted: 248
grid: 242
accent: 231
warning: 227
cursor: 237
seats: [39, 214, 255, 227, 175, 36]
ghosts: [24, 94, 243, 101, 96, 23]
squares: [103, 60]
pieces: [231, 16]
chosen: 100
