"""The searches, by the names that settings give them."""

from collections.abc import Mapping

from fireteam.search._search import Search
from fireteam.search.paper._paper import PaperSearch
from fireteam.search.race._race import RaceSearch

SEARCHES: Mapping[str, type[Search]] = {"race": RaceSearch, "paper": PaperSearch}
