"""The time to start and the peak memory of whole commands, each in a fresh process (Linux)."""

import tempfile

from arguments import parser
from commands import EVALUATE, FIRETEAM, measure
from tables import heading, row
from timing import ratio, take_turns


def main(tiny: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # A tiny run compiles nothing that is compiled already.
        cache = None if tiny else folder
        floor = measure(["-c", "import numba"], cache).megabytes
        evolve = [*FIRETEAM, "evolve", "--out"]
        commands = {
            "One game, compiling first": [*EVALUATE, "--games", "1"],
            # Nearly all of this is the start, the validation and the report.
            "`evolve --generations 1`": [*evolve, f"{folder}/short", "--generations", "1"],
            "`evolve`": [*evolve, f"{folder}/race"],
            "`evolve --search paper`": [*evolve, f"{folder}/paper", "--search", "paper"],
            "10,000 games": [*EVALUATE, "--games", "10000"],
            "100,000 games": [*EVALUATE, "--games", "100000"],
        }
        if tiny:
            commands = {"One generation": [*evolve, f"{folder}/tiny", "--generations", "1"]}
        heading("Command", "Seconds", "Peak MB", "Peak, beside `import numba`")
        for name, command in commands.items():
            seconds, peak = measure(command, cache)
            row(name, f"{seconds:.1f}", f"{peak:.0f}", f"{peak / floor:.1f}")
        game, bare = take_turns(
            [
                lambda: measure([*EVALUATE, "--games", "1"], cache).seconds,
                lambda: measure(["-c", "import numba"], cache).seconds,
            ],
            1 if tiny else 9,
        )
        print(f"\nThe time for one game, beside `import numba`: {ratio(game, bare)}")


if __name__ == "__main__":
    main(parser(__doc__).parse_args().tiny)
