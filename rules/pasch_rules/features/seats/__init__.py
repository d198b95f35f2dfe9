"""What a player does from their seat, and the command that invites them."""
