"""The words around dice: which are a label, and how pasch spells what the others mean."""
