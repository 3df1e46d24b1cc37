import shutil

import pytest

from examples.build import RECORDS
from pith2rdf.api.publishing import dump, keygen
from tests.factory import full_bundle, write
from tests.publishing.dumps import OPTIONS, awkward_record


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """The examples, a bundle, and a record of awkward values."""
    others = write(tmp_path_factory.mktemp("inputs") / "others.jsonl", full_bundle(), awkward_record())
    return [*sorted(RECORDS.iterdir()), others]


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    return keygen(tmp_path_factory.mktemp("keys") / "publisher")


@pytest.fixture(scope="session")
def release(tmp_path_factory, inputs, keys):
    """A signed dump of several shards in every format. Tests that change one take `copy`."""
    # The name holds what a shell, SQL, a glob and a partitioned reader would each misread.
    return dump(inputs, tmp_path_factory.mktemp("dumps") / "it's [a]=b é*", sign=keys.secret, **OPTIONS)


@pytest.fixture
def copy(release, tmp_path):
    return shutil.copytree(release.folder, tmp_path / "release")
