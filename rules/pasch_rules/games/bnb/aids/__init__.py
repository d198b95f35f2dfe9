"""What helps a roll: blessings, fan mail, props, enhancements, influence and treasures."""
