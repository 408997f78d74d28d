"""The nightly index. Documents are dealt into buckets through files, so that no process holds the corpus."""
