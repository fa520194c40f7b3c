"""What differs from one engine's project to another's."""

from typing import NamedTuple


class Engine(NamedTuple):
    """The values that fill the templates in `shared`, for one engine."""

    # The runtime's file or folder in a project.
    runtime: str
    # The lines of game.toml that start the game, and how many games it can afford.
    commands: str
    budget: int
    # The lines of the starter's README that build it, play it and list its files.
    build: str
    play: str
    files: str


_MAKEFILE = "| `Makefile` | The two builds above, as `make` and `make shipped` |"

ENGINES = {
    "godot": Engine(
        runtime="addons/fireteam",
        commands=(
            "# With --fixed-fps, Godot runs as fast as it can. Match your physics ticks.\n"
            "# If the squad is not in the main scene, add its scene to both, as res://level.tscn.\n"
            'command = ["godot", "--headless", "--fixed-fps", "$ticks"]\n'
            'watch_command = ["godot", "--fixed-fps", "60"]'
        ),
        budget=2000,
        build="",
        play="godot",
        files=(
            "| `harvest.tscn`, `harvest.gd` | The field, the `Squad` node and the score |\n"
            "| `agent.gd`, `raider.gd` | What each sensor and action means, and the enemy |\n"
            "| `adapt.tscn`, `adapt.gd` | The same game with the learner: run `godot adapt.tscn` |"
            "\n| `playbook.tscn`, `playbook.gd`, `playbook.toml`, `playbook.json` "
            "| The same game with a playbook: run `godot playbook.tscn` |"
        ),
    ),
    "csharp": Engine(
        runtime="Fireteam",
        commands='command = ["dotnet", "bin/game/Harvest.dll"]',
        budget=20_000,
        build="dotnet build --configuration Release --output bin/game\n",
        play=(
            "dotnet build --configuration Release --output bin/shipped --property:Shipped=true\n"
            "dotnet bin/shipped/Harvest.dll"
        ),
        files=(
            f"{_MAKEFILE}\n"
            "| `Harvest.cs` | The rules, and what each sensor and action means |\n"
            "| `Program.cs` | The score, the bridge, and drawing in the terminal |"
        ),
    ),
    "c": Engine(
        runtime="fireteam.h",
        commands='command = ["./game"]',
        budget=20_000,
        build="gcc -std=c99 -O2 -DFIRETEAM_BRIDGE main.c harvest.c -o game -lm\n",
        play="gcc -std=c99 -O2 main.c harvest.c -o shipped -lm\n./shipped",
        files=(
            f"{_MAKEFILE}\n"
            "| `harvest.c`, `harvest.h` | The rules, and what each sensor and action means |\n"
            "| `main.c` | The score, the bridge, and drawing in the terminal |"
        ),
    ),
}
