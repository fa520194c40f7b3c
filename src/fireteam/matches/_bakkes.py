"""Table 1 of Bakkes, Spronck and Postma (2004), which they measured on Quake III."""

# Each holds the runs that never turned, and the median, mean, deviation, standard error and range.
ABSOLUTE_TURNING_POINTS = 0, 99, 108, 62, 19, 38, 263
RELATIVE_TURNING_POINTS = 0, 50, 71, 45, 14, 20, 158
