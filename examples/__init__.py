"""Programs to read and adapt. The tests run them."""
