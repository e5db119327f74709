"""Codecs from bytes to bytes, which Python 3 took from `encode` and `decode`."""

import pytest

from support.migration import migrate_body


@pytest.mark.parametrize(
    "line", ["uri = f.read().encode('base64')", "raw = f.read().decode('zlib')", "s.decode('hex')"]
)
def test_a_binary_codec_is_reported_with_its_replacement(line):
    migrated = migrate_body(line + "\n", from_python=2)
    (finding,) = migrated.findings
    assert migrated.manual == ["text-codecs"]
    assert "use `codecs." in finding.message
