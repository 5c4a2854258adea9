name: Chess
description: The whole game, with a modest bot.
family: chess
repetitions: 3
quiet_moves: 50
