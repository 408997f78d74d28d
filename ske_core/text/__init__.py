"""Tokens with offsets, their tags, and the keys that identify phrases."""
