"""Rebuilds `en-roles` and `zh-roles`: a transformer's states, a teacher on them, and a student."""
