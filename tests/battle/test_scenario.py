import pytest

from fireteam import InputError, Scenario
from fireteam.arena import Map
from fireteam.storage._scenario import complete_text, template_text

YARD = "width = 300\nheight = 200\nteam.starts = [[20, 20]]\nenemy.starts = [[280, 20]]\n"


def load(tmp_path, text, **changes):
    path = tmp_path / "my scenario.toml"
    path.write_bytes(text.encode())
    return Scenario.load(path, **changes)


def test_the_template_holds_the_defaults(tmp_path):
    assert load(tmp_path, template_text(Scenario(), "evolve")) == Scenario()


@pytest.mark.parametrize("name", Map.built_in())
def test_a_complete_scenario_reads_back_exactly(tmp_path, name):
    layout = Map.load(name).model_dump() | {"name": 'a "quoted"\n[name] é'}
    scenario = Scenario(
        map=layout, seed=2**63 - 1, view=0.1 + 200.2, search={"paper": {"elites": []}}
    )
    assert load(tmp_path, complete_text(scenario, tmp_path)) == scenario


def test_a_partial_table_keeps_its_own_defaults(tmp_path):
    scenario = load(tmp_path, "[enemy]\nhealth = 100\n[weapons.rockets]\ndamage = 3")
    assert (scenario.enemy.size, scenario.enemy.weapon, scenario.enemy.health) == (
        1,
        "railgun",
        100,
    )
    assert (scenario.weapons.rockets.speed, scenario.weapons.rockets.damage) == (3, 3)


def test_changes_override_the_file_and_keep_the_rest(tmp_path):
    text = 'map = "gone.toml"\nview = 50\n[search]\nbudget = 3\ngenerations = 4'
    scenario = load(tmp_path, text, map="open", view=350, search={"generations": 9})
    assert scenario == Scenario(view=350, search={"budget": 3, "generations": 9})
    assert Scenario(map="rooms").replace(map="pillars") == Scenario(map="pillars")


def test_a_map_file_is_found_from_the_scenarios_folder(tmp_path):
    (tmp_path / "yard.toml").write_text(YARD)
    assert load(tmp_path, 'map = "yard.toml"').map.width == 300


def test_a_file_as_people_save_it(tmp_path):
    text = '\ufeff# café\r\nview\t=\t"350"\r\nmap = "Rooms"\r\n'
    text += '[team]\r\n\tsize = 3.0\r\nweapon = "Railgun"'
    expected = Scenario(view=350, map="rooms", team={"size": 3, "weapon": "railgun"})
    assert load(tmp_path, text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("veiw = 3", "unknown key 'veiw'; did you mean 'view'"),
        ("VIEW = 3\nview = 4", "'view' is there twice"),
        ("map = rooms", "line 1.*text goes in straight quotes"),
        ("friendly_fire = True", "true and false in lower case"),
        ('map = "C:\\maps\\mine.toml"', "write a path with /"),
        ("a." * 500 + "a = 1", "over the limit of 16 deep"),
        ("mix.view = [200, 200.0]", "mix.view: 200 is there twice"),
        ("generations = 3", r"it belongs under \[search\]"),
        ("[team]\nview = 3", "team: unknown key 'view'; it belongs at the top"),
        ("[weapons.railgun]\ndamge = 3", "weapons.railgun: unknown key 'damge'; did you mean"),
        ("view = -200", "view: should be at least 1, not -200"),
        ("[movement]\ntop_speed = 0", "should be at least 0.01, not 0"),
        ("[enemy]\nview = 400", "enemy_view_factor"),
        ("map = 3", "map: should be a map's name or path"),
        (f"map = '{'x' * 300}'", "too long to name a file"),
        (YARD, "this is a map, not a scenario"),
        ("view = nan", "view: .*not nan"),
        ("view = true", "view: should be a number, not true"),
        ("view = 'far'", "view: should be a number, not 'far'"),
        ("[weapons.rockets]\nspeed = nan", "speed: .*not nan"),
        ("[periods]\nlooking = 0", "periods.looking: should be at least 1, not 0"),
        ("[team]\nsize = 2.5", "team.size: should be a whole number"),
        ("[team]\nweapon = 'bow'", "team.weapon: should be 'blaster', .* not 'bow'"),
        ("team = 5", "team: should be a table"),
        ("team.size = 10\nenemy.size = 7", "come to 17, over the limit of 16 agents"),
        ("[search.paper]\npopulation = 5", "no room beside the elites"),
        ("[search.paper]\nmax_depth = 5", "rising order"),
        ("map = 'roms'", "map: .*did you mean 'rooms'"),
        ("view = 200\nfov = ", r"not valid TOML.*at end of document"),
        ("view = 1,5\n", r"not valid TOML.*line 1"),
        ("view = " + "[" * 100_000, "not valid TOML"),
        ("# nothing\n", "empty"),
        ("format = 2\nnovelty = 1", "format 2.*upgrade"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_scenario_is_refused_with_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"my scenario.toml: .*{message}"):
        load(tmp_path, text)


def test_a_fault_in_python_is_the_same_error_as_in_a_file():
    with pytest.raises(InputError, match=r"^team.size: should be at least 1, not 0$"):
        Scenario(team={"size": 0})
