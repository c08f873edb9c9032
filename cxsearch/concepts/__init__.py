"""Solution concepts, reduction and quality, computed exactly."""
