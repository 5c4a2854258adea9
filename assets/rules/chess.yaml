name: Chess
description: The whole game, with castling, en passant and promotion.
family: chess
repetitions: 3
quiet_moves: 50
