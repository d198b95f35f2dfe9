"""The players' server and their page."""
