"""Harnesses that measure quality and speed, and rebuild the shipped models. Each takes the data folder."""
