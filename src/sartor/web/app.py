"""The application: the API, the studio's files and the API's docs, behind the guard and the limits."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from sartor import sample
from sartor.pages import PAGES
from sartor.tailor import Tailor
from sartor.web.api import router
from sartor.web.guard import Guard
from sartor.web.limits import Limits
from sartor.web.refusals import ERRORS, answer_errors
from sartor.web.workroom import Workroom

STATIC = Path(__file__).parent / "static"

mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which browsers refuse to run


def create_app(tailor: Tailor, key: str | None = None) -> FastAPI:
    room = Workroom(tailor)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        sweeping = asyncio.create_task(room.photos.sweep())
        yield
        sweeping.cancel()

    # FastAPI's own pages of docs load their scripts from another host.
    app = FastAPI(title="Sartor", version=version("sartor"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.room = room
    app.include_router(router, dependencies=[Depends(HTTPBearer(auto_error=False))] if key else [])

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        """Answers at once, even when the queue is full, and needs no key."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def studio() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> HTMLResponse:
        return HTMLResponse(PAGES.get_template("api.html").render(api=app.openapi(), errors=ERRORS))

    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/samples", StaticFiles(directory=sample.FOLDER))
    answer_errors(app)
    app.add_middleware(Limits)
    app.add_middleware(Guard, key=key)
    return app
