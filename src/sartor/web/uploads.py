"""The photos that a form sends or names."""

import re

from fastapi import UploadFile

from sartor.images import PhotoFile
from sartor.web.refusals import Refusal
from sartor.web.schemas import Form
from sartor.web.workroom import KeptPhotos

MOST_NAME = 255  # characters of a file's name


def chosen(kept: KeptPhotos, form: Form, role: str) -> PhotoFile:
    upload, key = getattr(form, role), getattr(form, f"{role}_id")
    if (upload is None) == (key is None):
        raise Refusal("InvalidRequest", f"Send either {role}, as a file, or {role}_id.")
    return kept.get(key) if upload is None else uploaded(upload, role)


def uploaded(upload: UploadFile, role: str) -> PhotoFile:
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", upload.filename or "")[-1][-MOST_NAME:]))
    with upload.file as file:
        return PhotoFile(name or role, file.read())
