import json

import pytest

from chainercompat.environments.inventory import source_of

URL = "file:///src/thing"


@pytest.mark.parametrize(
    ("origin", "arguments"),
    [
        (None, ["thing"]),
        ({"archive_info": {}}, [URL]),
        ({"dir_info": {"editable": True}}, ["-e", URL]),
        ({"vcs_info": {"vcs": "git", "commit_id": "abc"}}, [f"git+{URL}@abc"]),
    ],
)
def test_a_package_is_reinstalled_from_where_it_came(tmp_path, monkeypatch, origin, arguments):
    folder = tmp_path / "thing-1.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: thing\nVersion: 1\n")
    if origin:
        (folder / "direct_url.json").write_text(json.dumps({"url": URL, **origin}))
    monkeypatch.syspath_prepend(tmp_path)
    assert source_of("thing") == arguments
