"""From the files that users name to documents: listing, reading each format, and picking fields."""
