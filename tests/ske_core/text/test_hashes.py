from ske_core.text.hashes import buckets_of, hashes_of


def test_stored_hashes_are_the_standard_crc():
    assert hashes_of(["123456789"]).tolist() == [0xCBF43926]  # CRC-32's check value.
    assert buckets_of(["123456789", ""], 16).tolist() == [6, 0]
