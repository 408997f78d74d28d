"""Every stored format, once. docs/formats.md describes them."""
