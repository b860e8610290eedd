"""The Roundup issue tracker with its classic template, over 120 issues."""

import contextlib
import subprocess
import sys
from pathlib import Path
from wsgiref.types import WSGIApplication

from roundup import instance
from roundup.cgi.wsgi_handler import RequestDispatcher

from . import PASSWORD, USER


def make(folder: Path, origin: str) -> WSGIApplication:
    admin = [str(Path(sys.executable).with_name("roundup-admin")), "-i", str(folder)]
    options = f"tracker_web={origin}/,mail_domain=example.test,mail_host=localhost,mail_debug={folder}/mail"
    for command in ["install", "classic", "sqlite", options], ["initialise", PASSWORD]:
        subprocess.run([*admin, *command], check=True, capture_output=True)
    with contextlib.closing(instance.open(str(folder)).open(USER)) as db:
        for n in range(120):
            db.issue.create(title=f"{'Leak' if n % 2 else 'Rust'} in hull {n:03}", priority="bug")
        db.commit()
    return RequestDispatcher(str(folder))


def stored(folder: Path, title: str) -> tuple[str, bytes]:
    """The priority and the attachment of an issue."""
    with contextlib.closing(instance.open(str(folder)).open(USER)) as db:
        [issue] = db.issue.filter(None, {"title": title})
        [attachment] = db.issue.get(issue, "files")
        return db.priority.get(db.issue.get(issue, "priority"), "name"), db.file.get(
            attachment, "binary_content"
        )
