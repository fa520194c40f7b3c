"""The checksum by which an AAS file names its BSP. It needs MD4, which OpenSSL 3 has dropped."""

import struct
from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor
from typing import NamedTuple

_WORD = 2**32


class _Round(NamedTuple):
    mix: Callable[[int, int, int], int]
    constant: int
    word_order: Sequence[int]
    rotations: Sequence[int]


_ROUNDS = (
    _Round(lambda x, y, z: z ^ (x & (y ^ z)), 0, range(16), (3, 7, 11, 19)),
    _Round(
        lambda x, y, z: (x & y) | (z & (x | y)),
        0x5A827999,
        (0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
        (3, 5, 9, 13),
    ),
    _Round(
        lambda x, y, z: x ^ y ^ z,
        0x6ED9EBA1,
        (0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15),
        (3, 9, 11, 15),
    ),
)


def level_checksum(bsp: bytes) -> int:
    return reduce(xor, md4(bsp))


def md4(message: bytes) -> list[int]:
    """Return the four words of the digest that RFC 1320 defines."""
    padding = b"\x80".ljust((55 - len(message)) % 64 + 1, b"\0")
    digest = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for block in struct.iter_unpack(
        "<16I", message + padding + struct.pack("<Q", 8 * len(message))
    ):
        a, b, c, d = digest
        for mix, constant, word_order, rotations in _ROUNDS:
            for word, rotation in zip(word_order, [*rotations] * 4, strict=True):
                total = (a + mix(b, c, d) + block[word] + constant) % _WORD
                a, b, c, d = d, sum(divmod(total << rotation, _WORD)), b, c
        digest = [(old + new) % _WORD for old, new in zip(digest, (a, b, c, d), strict=True)]
    return digest
