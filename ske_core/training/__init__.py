"""Fitting models: the span network, the classic rankers and the tagger."""
