"""Git for Windows checks text out with CRLF, and some editors add a BOM. Neither is an edit."""

import codecs

from fireteam.bridge import ExternalGame
from fireteam.bridge._files import DATA, code_digests, digests
from tests.bridge.games import RIGHT_TEXT, write_game


def check_out_on_windows(folder):
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))


def test_a_games_files_keep_their_digests(tmp_path):
    def both():
        return code_digests(tmp_path, ["./game"]) | digests(tmp_path, DATA)

    (tmp_path / "main.c").write_bytes(b"// A game.\nint main;\n")
    (tmp_path / "level.json").write_bytes(b"[\n" + b"1,\n" * 500_000 + b"2]\n")
    (tmp_path / "level.dat").write_bytes(b"\0\n")
    before = both()
    check_out_on_windows(tmp_path)
    (tmp_path / "main.c").write_bytes(codecs.BOM_UTF8 + (tmp_path / "main.c").read_bytes())
    assert [name for name, digest in both().items() if digest != before[name]] == ["level.dat"]


def test_a_run_goes_on_after_its_project_is_checked_out(tmp_path, caplog, blank_figures):
    folder = write_game(tmp_path / "guard", "features", opponent="rival.team")
    (folder / "rival.team").write_bytes(RIGHT_TEXT.encode())
    first = ExternalGame.load(folder).evolve(out=folder / "run", threads=1)
    check_out_on_windows(folder)
    game = ExternalGame.load(folder, search={"generations": 3})
    longer = game.evolve(out=folder / "run", resume=True, threads=1)
    assert (longer.history[:2], len(longer.history)) == (first.history, 3)
    assert "changed" not in caplog.text
