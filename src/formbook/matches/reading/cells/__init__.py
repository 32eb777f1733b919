"""From the cells of each sheet to typed rows."""
