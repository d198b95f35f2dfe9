"""What the GM notes, and what they tell the table."""
