"""Checksums, keys and signatures, against sha256sum and minisign."""

import os
import shutil
import subprocess
from base64 import b64decode, b64encode

import pytest

from examples.build import RECORDS
from pith2rdf import InputError, OutputError, UsageError, verify
from pith2rdf.api.publishing import dump, keygen
from pith2rdf.dumps.layout import is_dump, open_dump
from pith2rdf.dumps.signing import read_secret_key
from tests.conftest import need, run
from tests.publishing.dumps import edit, renew_checksums, snapshot


def minisign(*arguments, expect=0):
    program = need(shutil.which("minisign"), "minisign")
    done = subprocess.run([program, *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == expect, done.stdout + done.stderr
    return done.stdout + done.stderr


def failures(folder, key=None):
    (verdict,) = verify(folder, public_key=key)
    assert verdict.subject == "dump" and verdict.ok == (not verdict.failures) == bool(verdict.proved)
    return [str(problem).removeprefix(f"{folder}{os.sep}") for problem in verdict.failures]


def test_sha256sum_passes_and_covers_every_file_but_the_signature(release):
    program = need(shutil.which("sha256sum"), "sha256sum")
    lines = subprocess.check_output([program, "--strict", "-c", "SHA256SUMS"], cwd=release.folder, text=True)
    checked = {line.removesuffix(": OK") for line in lines.splitlines()}
    assert checked == snapshot(release.folder).keys() - {"SHA256SUMS", "SHA256SUMS.minisig"}


def test_minisign_accepts_our_signature_and_notices_a_change(copy, keys):
    assert "verified" in minisign("-V", "-H", "-m", copy / "SHA256SUMS", "-p", keys.public)
    edit(copy / "SHA256SUMS", b"index.html", b"other.html")
    assert "failed" in minisign("-V", "-m", copy / "SHA256SUMS", "-p", keys.public, expect=1)


@pytest.mark.parametrize("legacy", [[], ["-l"]])
def test_minisign_signs_with_our_key_and_we_accept_it(copy, keys, legacy):
    minisign("-S", *legacy, "-s", keys.secret, "-m", copy / "SHA256SUMS", "-t", "é and more")
    assert not failures(copy, keys.public)


def test_we_sign_with_minisigns_key_and_name_it_as_minisign_does(copy, keys, tmp_path):
    minisign("-G", "-W", "-s", tmp_path / "m.key", "-p", tmp_path / "m.pub")
    signature = read_secret_key(tmp_path / "m.key").sign((copy / "SHA256SUMS").read_bytes())
    (copy / "SHA256SUMS.minisig").write_bytes(signature)
    minisign("-V", "-m", copy / "SHA256SUMS", "-p", tmp_path / "m.pub")
    key_id = (tmp_path / "m.pub").read_text().splitlines()[0].split()[-1]
    assert f"made with key {key_id:0>16}, not" in failures(copy, keys.public)[0]


def test_verify_says_what_is_proved(release, copy, keys):
    signed = run("verify", release.folder, RECORDS, "--public-key", keys.public).stdout
    assert "ok, signed by its publisher" in signed and "not Pith's" in signed and signed.count(": ok") == 4
    assert "--public-key" in verify(copy)[0].not_proved[0]
    (copy / "SHA256SUMS.minisig").unlink()
    assert "not signed" in verify(copy)[0].not_proved[0]
    assert "FAILED" in run("verify", copy, "--public-key", keys.public, expect=1).stdout


def test_every_changed_missing_and_added_file_is_named(copy):
    edit(copy / "data/pith-00001.nq.gz", b"a", b"b")
    (copy / "queries/path.rq").unlink()
    (copy / "index.html").unlink()
    os.mkfifo(copy / "index.html")
    for name in ("data/pith-00009.nq.gz", ".htaccess", "notes/a", "notes/b"):
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).touch()
    assert [failure.split(": ")[:2] for failure in failures(copy)] == [
        [".htaccess", "was added"],
        ["data/pith-00001.nq.gz", "has changed"],
        ["data/pith-00009.nq.gz", "was added"],
        ["index.html", "is missing"],
        ["notes", "was added"],
        ["queries/path.rq", "is missing"],
    ]


@pytest.mark.parametrize("lost", [["SHA256SUMS"], ["dataset.ttl"], ["SHA256SUMS", "dataset.ttl"], ["data"]])
def test_a_dump_that_lost_its_parts_is_a_damaged_dump(copy, lost):
    for name in lost:
        (copy / name).rename(copy.parent / name)
    assert failures(copy)[0].startswith(lost[0]) and "is missing" in failures(copy)[0]
    with pytest.raises(InputError, match="The dump is damaged"):
        open_dump(copy)


@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"<html>Not found</html>"])
@pytest.mark.parametrize("name", ["SHA256SUMS", "dataset.ttl", "SHA256SUMS.minisig"])
def test_a_ruined_file_fails_cleanly(copy, keys, name, content):
    (copy / name).write_bytes(content)
    assert failures(copy, keys.public) and (name.endswith("minisig") or failures(copy))


def test_a_file_copied_out_of_a_dump_makes_no_dump(release, tmp_path):
    for name in ("dataset.ttl", "SHA256SUMS", "index.html", "data/pith-00001.nq.gz"):
        folder = tmp_path / name.replace("/", "-")
        (folder / "data").mkdir(parents=True)
        shutil.copy(release.folder / name, folder / name)
        assert not is_dump(folder)


def test_renewed_checksums_fail_the_signature_and_do_not_hide_a_lost_shard(copy, keys):
    edit(copy / "index.html", b"Counts", b"Prizes")
    renew_checksums(copy)
    assert not failures(copy) and "does not hold" in failures(copy, keys.public)[0]
    (copy / "data/pith-00002.nq.gz").unlink()
    renew_checksums(copy)
    assert failures(copy) == ["data/pith-00002.nq.gz: is listed in only one of dataset.ttl and SHA256SUMS"]


def test_a_changed_trusted_comment_fails(copy, keys):
    edit(copy / "SHA256SUMS.minisig", b"hashed", b"by Pith")
    assert "does not hold" in failures(copy, keys.public)[0]


def test_a_listed_name_outside_the_folder_is_not_read(copy):
    shutil.copy(copy / "index.html", copy.parent / "outside")
    (line,) = [
        line for line in (copy / "SHA256SUMS").read_text().splitlines() if line.endswith(" index.html")
    ]
    with (copy / "SHA256SUMS").open("a") as sums:
        sums.write(line.replace("index.html", "../outside"))
    assert failures(copy) == ["../outside: is missing"]


def test_a_newer_format_asks_for_a_newer_release(copy):
    edit(copy / "dataset.ttl", b"pith2rdf/dump/2>", b"pith2rdf/dump/3>")
    with pytest.raises(
        InputError, match="of format 3, and this release reads up to format 2; install a newer"
    ):
        open_dump(copy)


def test_a_public_key_saved_on_windows_or_without_its_comment_is_read(release, keys, tmp_path):
    text = keys.public.read_text()
    for variant in ("\ufeff" + text.replace("\n", "\r\n") + "\r\n", text.splitlines()[1]):
        (tmp_path / "k.pub").write_bytes(variant.encode())
        assert not failures(release.folder, tmp_path / "k.pub")


def test_the_wrong_key_file_is_named(release, keys, tmp_path):
    def variant(offset, replacement):
        comment, line = keys.secret.read_bytes().splitlines()
        raw = bytearray(b64decode(line))
        raw[offset : offset + len(replacement)] = replacement
        (path := tmp_path / f"{offset}.key").write_bytes(comment + b"\n" + b64encode(raw))
        return path

    for key, message in [
        (keys.public, "not a minisign secret key"),
        (tmp_path / "absent.key", "cannot be read"),
        (variant(2, b"Sc"), "has a password.*minisign -S"),
        (variant(62, bytes(32)), "is damaged"),
    ]:
        with pytest.raises(InputError, match=message):
            dump(RECORDS, tmp_path / "r", sign=key)
    with pytest.raises(InputError, match="not a minisign public key"):
        verify(release.folder, public_key=keys.secret)
    assert not (tmp_path / "r").exists()


def test_keygen_keeps_the_secret_private_and_never_overwrites(tmp_path):
    run("keygen", tmp_path / "a.b")
    before = snapshot(tmp_path)
    assert before.keys() == {"a.b.key", "a.b.pub"} and (tmp_path / "a.b.key").stat().st_mode & 0o077 == 0
    assert "exists" in run("keygen", tmp_path / "a.b", expect=1).stderr and snapshot(tmp_path) == before
    (tmp_path / "a.b.key").unlink()
    with pytest.raises(OutputError, match=r"a\.b\.pub"):
        keygen(tmp_path / "a.b")
    with pytest.raises(UsageError, match="name the key"):
        keygen(f"{tmp_path}/")
    assert snapshot(tmp_path) == {"a.b.pub": before["a.b.pub"]}


def test_a_dump_survives_git_and_a_desktop(copy, keys, tmp_path):
    assert not any(b"\r" in text for name, text in snapshot(copy).items() if not name.endswith(".gz"))
    git = [
        need(shutil.which("git"), "git"),
        "-c",
        "core.autocrlf=true",
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@b",
    ]
    for words in (["init"], ["add", "."], ["commit", "-m", "Release"], ["clone", ".", tmp_path / "clone"]):
        subprocess.run([*git, *words], cwd=copy, check=True, capture_output=True)
    for name in (".nojekyll", "data/.DS_Store", "data/._pith-00001.nq.gz"):
        (tmp_path / "clone" / name).write_text("litter")
    (verdict,) = verify(tmp_path / "clone", public_key=keys.public)
    added = [os.path.relpath(warning.file, tmp_path / "clone") for warning in verdict.warnings]
    assert verdict.ok and added == [".git", ".nojekyll", "data/.DS_Store", "data/._pith-00001.nq.gz"]
    (copy / ".gitattributes").unlink()
    assert not failures(copy, keys.public)
