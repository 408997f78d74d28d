"""Gold keyphrases, and the protocols that turn hits into figures."""
