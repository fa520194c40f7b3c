"""The numbers that Doherty and O'Riordan (2008) give, by field of view and viewing distance."""

from itertools import product

Place = tuple[float, float]

PAPER_GRID = {"fov": (90, 180), "view": (50, 200, 350, 500)}
# Each team of the paper was judged on this many games.
GAMES = 1000
PLACES: list[Place] = [*product(PAPER_GRID["fov"], PAPER_GRID["view"])]

# Table 1: a row for each best team. The cells agree with its columns' totals, though two of its
# rows' totals are slips.
_TABLE_1 = [
    [78, 70, 179, 33, 11, 51, 78, 11],
    [21, 307, 761, 765, 11, 256, 683, 866],
    [17, 112, 779, 758, 4, 79, 461, 802],
    [6, 136, 679, 928, 3, 130, 472, 833],
    [62, 119, 390, 20, 18, 115, 225, 12],
    [9, 190, 748, 899, 0, 339, 803, 913],
    [16, 125, 618, 621, 2, 221, 926, 799],
    [5, 86, 528, 742, 1, 128, 676, 977],
]
GENERALITY: dict[tuple[Place | None, Place | None], int] = {
    (home, away): wins
    for home, row in zip(PLACES, _TABLE_1, strict=True)
    for away, wins in zip(PLACES, row, strict=True)
}
# Figure 7.
BEST_WINS: dict[Place | None, float] = {place: GENERALITY[place, place] for place in PLACES}
# Figure 8, of which the text gives these.
MEAN_WINS: dict[Place | None, float] = {
    (180, 50): 11.5,
    (180, 200): 184.5,
    (180, 350): 594,
    (180, 500): 716,
}
# Figure 9, with no correction.
P_VALUES: dict[tuple[Place | None, Place | None], float] = {
    ((90, 50), (90, 200)): 0.008,
    ((90, 50), (90, 350)): 3.226e-16,
    ((90, 50), (90, 500)): 5.016e-14,
    ((90, 200), (90, 350)): 2.875e-18,
    ((90, 200), (90, 500)): 1.250e-15,
    ((90, 350), (90, 500)): 0.049,
    ((180, 50), (180, 200)): 1.105e-11,
    ((180, 50), (180, 350)): 9.248e-14,
    ((180, 50), (180, 500)): 2.024e-18,
    ((180, 200), (180, 350)): 7.318e-11,
    ((180, 200), (180, 500)): 4.956e-18,
    ((180, 350), (180, 500)): 0.009,
}
