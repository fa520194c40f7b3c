"""All that the engine needs of Numba. No other package imports it, or knows its internals.

`compiled` and `entry_point` turn the rules into machine code. `whole` gives all the agents at
once, and `blocks` eight walls or shots. Their fields are *lanes*: the values in a vector register,
on which arithmetic and comparisons work as they do on one. So the rules are written as if for a
single row, with `where` in place of `if`, and the type checker is told just that. Each lane is
rounded exactly as a lone value would be. Lanes exist only in compiled code.
"""

from fireteam.arena._compiler.arithmetic import any_of, greatest, inverted, least, where
from fireteam.arena._compiler.functions import compiled, compiled_apart, entry_point, single
from fireteam.arena._compiler.memory import clear_before, take_ticket
from fireteam.arena._compiler.rows import beside, blocks, first_of, look_up, pick, those, whole

__all__ = [
    "any_of",
    "beside",
    "blocks",
    "clear_before",
    "compiled",
    "compiled_apart",
    "entry_point",
    "first_of",
    "greatest",
    "inverted",
    "least",
    "look_up",
    "pick",
    "single",
    "take_ticket",
    "those",
    "where",
    "whole",
]
