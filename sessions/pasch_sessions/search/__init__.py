"""`find`: the logs, sheets and adventures of a whole campaign."""
