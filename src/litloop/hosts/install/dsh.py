"""dsh gets rows in the patch file of each profile, or a bundle for `dsh plugin add`."""

import re
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from litloop import __version__
from litloop.errors import InputError
from litloop.hosts.dsh.presets import PLUGIN, rows
from litloop.hosts.install.changes import Edit, Setup, whole_file
from litloop.hosts.install.patch_file import has_rows, with_rows, without_rows
from litloop.hosts.install.shared_files import pretty_json
from litloop.hosts.launching import host_home

DEFAULT_PROFILES = ("web", "headless")
_PACKAGE = "dsh-litloop"
_PATCH = "cordis.patch.yml"


def setup(profiles: Sequence[str] = ()) -> Setup:
    """For these profiles, and for any that has litloop already."""
    home = host_home("DSH_HOME", ".dsh")
    patches = sorted(home.glob(f"profiles/*/{_PATCH}"))
    installed = [path.parent.name for path in patches if has_rows(path.read_text("utf-8", "replace"))]
    folders = [_folder(home, profile) for profile in dict.fromkeys([*profiles, *installed])]
    edits = [
        Edit(
            folder / _PATCH,
            partial(with_rows, rows=rows(str(PLUGIN), with_presets=_has_presets(folder))),
            without_rows,
        )
        for folder in folders
    ]
    return Setup(
        home,
        edits,
        'Restart dsh and pick one of the two presets, or try: dsh headless "/ask How do lichens grow?"',
    )


def bundle(folder: Path, profile: str) -> Setup:
    folder = folder.expanduser().absolute()
    manifest = {
        "name": _PACKAGE,
        "version": __version__,
        "type": "module",
        "exports": {".": f"./{PLUGIN.name}", "./package.json": "./package.json"},
    }
    with_presets = _has_presets(_folder(host_home("DSH_HOME", ".dsh"), profile))
    files = {
        "package.json": pretty_json(manifest | {"dsh": {"bundle": {"patch": f"./{_PATCH}"}}}),
        PLUGIN.name: PLUGIN.read_text("utf-8"),
        _PATCH: with_rows("", rows(_PACKAGE, with_presets=with_presets)),
    }
    advice = f"Add it with: dsh plugin --profile {profile} add {shlex.quote(f'file:{folder}')}"
    made = Setup(folder, [whole_file(folder / name, content) for name, content in files.items()], advice)
    if any(folder.glob("*")) and not made.receipt.exists():
        raise InputError(f"{folder} holds other files. Name a new or empty folder for the bundle.")
    return made


def _folder(home: Path, profile: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*", profile):
        raise InputError(f"{profile!r} is not the name of a dsh profile. Give one such as web or headless.")
    return home / "profiles" / profile


def _has_presets(profile: Path) -> bool:
    """dsh's web app brings them, in a profile of any name."""
    manifest = profile / "package.json"
    return (
        b"dsh-web-app" in manifest.read_bytes() if manifest.exists() else profile.name in ("web", "desktop")
    )
