"""Reading a playbook whose plays are in any of the arena's languages."""

from dataclasses import replace

from fireteam.arena._language import SET_OF_WORD, WORD_SETS, language_of
from fireteam.arena._teams import further_words, in_language
from fireteam.storage._files import PathLike
from fireteam.trees._playbook import Playbook


def load_playbook(path: PathLike) -> Playbook:
    """Read a playbook, in the paper's language with each further set of words that it uses."""
    playbook = Playbook.load(path, language_of(WORD_SETS))
    words = [word for play in playbook.plays for word in further_words(play.team)]
    language = language_of([SET_OF_WORD[word] for word in words])
    plays = [replace(play, team=in_language(play.team, language)) for play in playbook.plays]
    return replace(playbook, plays=plays)
