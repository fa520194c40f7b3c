"""The genetic program of Doherty and O'Riordan (2008)."""
