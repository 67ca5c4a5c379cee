"""A toy task, in one folder as a new task is written: it finds the names that a text must hide."""
