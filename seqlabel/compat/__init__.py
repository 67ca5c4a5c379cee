"""The interfaces of other libraries, over seqlabel's models."""
