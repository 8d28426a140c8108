"""Every error leaves as {name, message}, with a status that says whose fault it is."""

import json
import re
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from sartor.errors import MachineError, SartorError
from sartor.images import NotAPicture, PhotoTooLarge

MOST_MESSAGE = 600  # characters: messages quote what was sent
ERRORS = {
    "BadRequest": (400, "The body is not a readable form."),
    "Unauthorized": (401, "The key is missing or wrong."),
    "Forbidden": (403, "The Host or the Origin is another site's."),
    "NotFound": (404, "There is no such path, or no such photo any more."),
    "MethodNotAllowed": (405, "The path takes another method."),
    "Timeout": (408, "The upload took too long."),
    "TooLarge": (413, "The request, or a photo's pixels, pass the limit."),
    "NotAPicture": (415, "A file is not in a format that Sartor reads."),
    "InvalidRequest": (422, "A field is missing, unknown or of the wrong type."),
    "InvalidFit": (422, "The fit is not JSON, or has an unknown field or a value out of range."),
    "Unusable": (422, "A photo is damaged or unsuitable, or the engine cannot do what was asked."),
    "Busy": (429, "The queue is full; Retry-After says when to come back."),
    "InternalError": (500, "A fault in Sartor."),
    "Unavailable": (503, "The machine lacks something, such as a model."),
}
KINDS = {MachineError: "Unavailable", NotAPicture: "NotAPicture", PhotoTooLarge: "TooLarge", SartorError: "Unusable"}


class Refusal(HTTPException):
    def __init__(self, name: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(ERRORS[name][0], message, headers)
        self.name = name


def answer(error: Exception) -> Response:
    refusal = _refusal(error)
    name = getattr(refusal, "name", HTTPStatus(refusal.status_code).phrase.replace(" ", ""))
    body = json.dumps({"name": name, "message": refusal.detail[:MOST_MESSAGE]})
    return Response(body, refusal.status_code, refusal.headers, "application/json")


def _refusal(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return Refusal("InvalidRequest", f"{(*first['loc'][1:], 'body')[0]}: {first['msg']}.")
    if isinstance(error, SartorError):
        return Refusal(next(name for kind, name in KINDS.items() if isinstance(error, kind)), _in_fields(str(error)))
    return Refusal("InternalError", "Sartor failed on this request; the server's terminal has the details.")


def _in_fields(message: str) -> str:
    """Sartor's advice names the command's flags, which here are the form's fields."""
    return re.sub(r"(?<!\S)--(?!engine|adapters)([a-z][a-z-]+)\b", lambda flag: flag[1].replace("-", "_"), message)


def answer_errors(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return answer(error)

    for kind in (HTTPException, RequestValidationError, SartorError, Exception):
        app.add_exception_handler(kind, handle)
