"""What a player's seat sees and may do. The web server and `pasch seat` share it."""
