"""Foes that are kept from one campaign to the next."""
