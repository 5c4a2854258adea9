name: Ultimate
description: Nine small boards in one. Your move picks the board for the reply.
family: ultimate
