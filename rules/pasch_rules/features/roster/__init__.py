"""Who is at the table, and how a line names them."""
