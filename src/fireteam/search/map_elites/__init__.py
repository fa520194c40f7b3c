"""MAP-Elites (Mouret and Clune, 2015), which is the search of a gallery."""
