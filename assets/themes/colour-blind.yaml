# Blue against orange, with the other seats set apart by brightness as well as by hue.
# dark.yaml says what each colour is for.
background: 233
text: 255
muted: 248
grid: 242
accent: 231
warning: 227
cursor: 237
seats: [39, 214, 255, 227, 175, 36]
faded_seats: [24, 94, 243, 101, 96, 23]
tile: 235
lit: 239
black: 16
white: 231
wood: 144
wood_lines: 240
wood_signs: 19
rack: 240
discs: [33, 214, 255, 227, 175, 36]
faded_discs: [17, 94, 243, 101, 96, 23]
disc_letters: [17, 52, 238, 58, 53, 16]
squares: [146, 103]
last_squares: [187, 144]
chosen: 214
