"""The requests that a page can make. None of them names a file, and none carries code.

A command is a POST of JSON to `do/NAME`. It is answered with the bulletin's news since `after`.
"""

import mimetypes
from collections.abc import Awaitable, Callable
from inspect import isawaitable, signature
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationError, create_model
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .._base import limits
from .._base.errors import InputError
from .._base.messages import language, say, translated
from .._game.tables.components import KINDS_WITHOUT_AMOUNT, KINDS_WITHOUT_COST
from .._play.bots.built_in import built_in_names
from .editing.document import Document, LossError
from .editing.draft import Table
from .editing.edits import Edit, Set, Typed
from .editing.recipes import RECIPES
from .editing.sentences import completions
from .errands import knobs_of
from .measuring.gauge import Measurer
from .phrases import PHRASES
from .playing.match import Move
from .session import Settings, Studio
from .worker import reason_of

MOST_BYTES = 200_000
"""In one request."""
PAGE = Path(__file__).with_name("page")
_WAIT_SECONDS = 25
_REPORTS = "report.html", "report.xlsx"
# The report has its styles and figures inside it, and needs no script.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)

Small = Annotated[int, Field(ge=-1, le=1_000_000)]
Gap = Annotated[float, Field(gt=0, le=0.5)]


class Commands:
    """Each public method is a command, and its parameters are the keys of the request."""

    def __init__(self, studio: Studio) -> None:
        self._studio = studio

    def edit(self, edit: Edit) -> None:
        try:
            draft = edit.applied(self._studio.document.draft)
        except (LookupError, TypeError):
            raise InputError(say("That is no longer in the rules.")) from None
        continues = isinstance(edit, Set) and edit.continues
        self._studio.change(lambda document: document.change_to(draft, continues=continues))

    def undo(self) -> None:
        self._studio.change(Document.undo)

    def redo(self) -> None:
        self._studio.change(Document.redo)

    def save(self, copy: bool = False) -> None:
        self._studio.change(Document.save_a_copy if copy else Document.save)

    def reload(self, keep: bool) -> None:
        self._studio.change(lambda document: document.take_the_file(with_edits=keep))

    def complete(self, typed: Typed) -> dict[str, Any]:
        tokens = [token["name"] for token in self._studio.document.draft.keys["tokens"].values()]
        start, found = completions(typed, tokens)
        return {"begun": typed[start:], "words": [each._asdict() for each in found]}

    def measure(self, players: Literal[2, 3, 4], bot: Measurer) -> None:
        self._studio.measure(Settings(players, bot))

    def look(self, table: Table | Literal["game"], id: Typed | None = None) -> None:
        self._studio.look_at(table, id)

    def knobs(self) -> list[dict[str, Any]]:
        return knobs_of(self._studio.document.sound_rules())

    def balance(
        self,
        bot: Measurer,
        ranges: dict[str, tuple[int, int]],
        goals: dict[Literal["character_gap", "seat_gap"], Gap],
    ) -> None:
        self._studio.balance(bot, ranges, {str(goal): gap for goal, gap in goals.items()})

    def apply(self, proposal: Small) -> None:
        self._studio.apply(proposal)

    def report(self) -> None:
        self._studio.report()

    async def cancel(self, errand: Literal["balancing", "reporting"]) -> None:
        await (self._studio.balancing if errand == "balancing" else self._studio.reporting).cancel()

    async def start(
        self,
        seats: Annotated[
            list[tuple[str, str | None]], Field(min_length=2, max_length=limits.PLAYERS)
        ],
    ) -> None:
        studio = self._studio
        await studio.table.start(studio.document.sound_rules(), studio.origin, seats)

    async def move(
        self,
        step: Small,
        answer: Small = -1,
        rerolled: Annotated[tuple[Small, ...], Field(max_length=5)] = (),
    ) -> None:
        await self._studio.table.move(step, Move(answer, rerolled))

    async def advise(self, step: Small) -> None:
        await self._studio.table.advise(step)

    async def log(self, step: Small) -> None:
        await self._studio.table.log(step, self._studio.playtest_log)

    async def leave(self) -> None:
        await self._studio.table.leave()


def application(studio: Studio) -> Starlette:
    async def news(request: Request) -> Response:
        await studio.bulletin.wait(_after(request), _WAIT_SECONDS)
        if studio.bulletin.is_closed:
            return Response(status_code=503)
        return JSONResponse(studio.bulletin.since(_after(request)))

    async def reference(request: Request) -> Response:
        return JSONResponse(_reference())

    async def report(request: Request) -> Response:
        name, folder = request.path_params["name"], studio.report_folder
        if name not in _REPORTS or not folder or not (folder / name).is_file():
            return Response(status_code=404)
        return FileResponse(folder / name, headers={"content-security-policy": _REPORT_POLICY})

    # The registry of Windows may say otherwise, and a browser then refuses the page's modules.
    mimetypes.add_type("text/javascript", ".js")
    commands = Commands(studio)
    return Starlette(
        routes=[
            Route("/news", news),
            Route("/reference", reference),
            Route("/report/{name}", report),
            *(
                Route(f"/do/{name}", _endpoint(studio, getattr(commands, name)), methods=["POST"])
                for name in vars(Commands)
                if not name.startswith("_")
            ),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ]
    )


def _endpoint(
    studio: Studio, command: Callable[..., Any]
) -> Callable[[Request], Awaitable[Response]]:
    fields: dict[str, Any] = {
        f"given_{name}": (
            each.annotation,
            Field(... if each.default is each.empty else each.default, alias=name),
        )
        for name, each in signature(command).parameters.items()
    }
    model = create_model(command.__name__, __config__=ConfigDict(extra="forbid"), **fields)

    async def endpoint(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_BYTES:
                return _refusal(
                    413, say("A request may have {limit:,} bytes at most.", limit=MOST_BYTES)
                )
        try:
            arguments = vars(model.model_validate_json(body)).values()
        except ValidationError:
            return _refusal(
                422, say("The studio cannot take this: it is too long, or of the wrong kind.")
            )
        try:
            result = command(*arguments)
            result = await result if isawaitable(result) else result
        except Exception as error:
            return _refusal(409, reason_of(error), offersCopy=isinstance(error, LossError))
        return JSONResponse(studio.bulletin.since(_after(request)) | {"result": result})

    return endpoint


def _refusal(status: int, reason: str, **more: object) -> Response:
    return JSONResponse({"reason": reason, **more}, status)


def _after(request: Request) -> int:
    text = request.query_params.get("after", "")
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def _reference() -> dict[str, Any]:
    """What a page needs once."""
    return {
        "language": language(),
        "phrases": {phrase: translated(phrase) for phrase in PHRASES},
        "bots": built_in_names(),
        "kindsWithout": {"amount": KINDS_WITHOUT_AMOUNT, "cost": KINDS_WITHOUT_COST},
        "recipes": [
            {"table": each.table, "meaning": say(each.meaning), "line": each.line}
            for each in RECIPES
        ],
    }
