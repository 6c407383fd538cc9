"""Which model suits this home: one sentence side by side, or a whole suite scored. Nothing here moves a device."""
