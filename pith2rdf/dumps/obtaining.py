"""From what a user calls a dump to one that is checked: a folder, a site, a tar archive or an address."""

import re
import tarfile
from collections.abc import Mapping, Sequence
from os import fspath
from pathlib import Path
from shutil import copyfileobj
from tempfile import mkdtemp

from pith2rdf.compression import DAMAGE, compression_of, decompressing
from pith2rdf.documents.files import Input, StrPath, folder_of
from pith2rdf.dumps.checksums import is_inner_path
from pith2rdf.dumps.layout import Dump, blaming, is_dump, open_dump
from pith2rdf.dumps.signing import PublicKey, read_public_key
from pith2rdf.dumps.sites import newest_in, versions_in
from pith2rdf.errors import InputError, Problem, UsageError
from pith2rdf.scratch import needing_room

_ADDRESS = re.compile(r"https?://", re.IGNORECASE).match
_ARCHIVE = re.compile(r"\.(?:tgz|tar(?:\.(?:gz|zst|xz|bz2))?)$", re.IGNORECASE).search


def names_dump(named: Input) -> bool:
    """It reads next to nothing, and asks no server."""
    if folder := folder_of(named):
        return is_dump(folder) or bool(versions_in(folder))
    text = "" if isinstance(named, Mapping) else fspath(named)
    return bool(_ADDRESS(text) or _ARCHIVE(text))


def obtain_dumps(named: Sequence[StrPath], scratch: Path, public_key: StrPath | None = None) -> list[Dump]:
    if public_key is not None and not named:
        raise UsageError("--public-key checks who signed a dump, and no input is one")
    key = None if public_key is None else read_public_key(public_key)
    return [obtain_dump(one, scratch, key) for one in named]


def obtain_dump(named: StrPath, scratch: Path, key: PublicKey | None = None) -> Dump:
    """What is downloaded or unpacked lasts as long as `scratch`."""
    if folder := folder_of(named):
        return open_dump(newest_in(folder), key)
    name, copy = fspath(named), Path(mkdtemp(dir=scratch))
    if not _ADDRESS(name):
        return _unpacked(Path(name), name, copy, key)
    from pith2rdf.dumps.downloading import download_file, download_release

    with needing_room(scratch):
        if archive := _ARCHIVE(re.split("[?#]", name)[0]):
            download_file(name, path := copy.with_name(copy.name + archive[0]))
            return _unpacked(path, archive.string, copy, key)
        name = download_release(name, copy, key)
    with blaming(copy, name):
        return open_dump(copy, key, name)


def _unpacked(archive: Path, name: str, copy: Path, key: PublicKey | None) -> Dump:
    try:
        with (
            archive.open("rb") as file,
            decompressing(file, compression_of(archive)) as stream,
            tarfile.open(fileobj=stream, mode="r|*") as members,
        ):
            for member in members:
                _unpack(members, member, name, copy)
    except (OSError, tarfile.TarError, *DAMAGE) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError([Problem(name, f"cannot be unpacked: {cause}")]) from error
    found = [*filter(names_dump, _folders_in(copy))]
    if len(found) != 1:
        held = "several dumps" if found else "no dump"
        raise InputError([Problem(name, f"is a tar archive of {held}; unpack it, and name the folder")])
    folder = newest_in(found[0])
    with blaming(copy, name):
        return open_dump(folder, key, name + str(folder).removeprefix(str(copy)))


def _unpack(members: tarfile.TarFile, member: tarfile.TarInfo, name: str, copy: Path) -> None:
    path = member.name.removeprefix("./")
    if member.isdir():
        return
    if not (member.isfile() and is_inner_path(path) and (content := members.extractfile(member))):
        raise InputError([Problem(name, f"holds {path}, which is a link or leads out of the archive")])
    (copy / path).parent.mkdir(parents=True, exist_ok=True)
    with (copy / path).open("wb") as file:
        copyfileobj(content, file)


def _folders_in(copy: Path) -> list[Path]:
    """Where a dump may be: `tar -cf` keeps the whole path that it was given."""
    folders = [copy]
    while len(folders) == 1 and not names_dump(folders[0]):
        folders = [path for path in folders[0].iterdir() if path.is_dir()]
    return folders
