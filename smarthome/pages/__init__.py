"""Pages that draw on several layers: Home, Settings and the guided set-up."""
