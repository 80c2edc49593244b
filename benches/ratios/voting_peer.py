"""Works out one index with powerindex. The arguments are its name, the quota and the weights."""

import sys

import powerindex

quota, *weights = map(int, sys.argv[2:])
game = powerindex.Game(quota=quota, weights=weights)
if sys.argv[1] == "shapley":
    game.calc_shapley_shubik()
else:
    game.calc_banzhaf()
