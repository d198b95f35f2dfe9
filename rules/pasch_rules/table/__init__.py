"""What every game shares: the state, the seam, and the common events and commands."""
