# Dark text on a white background. dark.yaml says what each colour is for.
background: 231
text: 235
muted: 242
grid: 248
accent: 130
warning: 160
cursor: 254
seats: [26, 161, 28, 166, 91, 236]
faded_seats: [153, 218, 151, 216, 183, 249]
tile: 254
lit: 230
black: 16
white: 255
wood: 179
wood_lines: 94
wood_signs: 124
rack: 26
discs: [196, 220, 41, 208, 201, 244]
faded_discs: [217, 229, 157, 223, 225, 252]
disc_letters: [88, 94, 22, 94, 90, 236]
squares: [180, 137]
last_squares: [186, 143]
chosen: 71
