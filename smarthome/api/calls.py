from typing import Any
from uuid import UUID

from django.http import Http404
from ninja import Body, Router
from pydantic import RootModel

from devctl.devices import Json
from smarthome.accounts.throttle import count_turn
from smarthome.actions import approvals, gate
from smarthome.actions.receipts import as_json
from smarthome.actions.registry import functions_of, usable_functions
from smarthome.actions.steps import Request
from smarthome.api import schemas
from smarthome.api.auth import TokenRequest
from smarthome.core.database import database_step

A_CALL = {200: schemas.Call, **schemas.PROBLEMS}

router = Router(tags=["calls"])


class Arguments(RootModel[dict[str, Any]]):
    pass


@router.get("/functions", response={200: list[schemas.Function], **schemas.PROBLEMS})
async def functions(request: TokenRequest) -> list[Json]:
    """Those that this home can use, each with the JSON Schema of its arguments."""
    context = await gate.context_for(request.auth)
    return [each.definition() for each in usable_functions(context.snapshot)]


@router.post("/functions/{name}", response=A_CALL)
async def call_function(request: TokenRequest, name: str, arguments: Body[Arguments]) -> Json:
    """Arguments that the gate refuses give 200, with the status `refused` and the reason in `receipt`."""
    if name not in functions_of(request.auth.household):
        raise Http404
    await database_step(count_turn)(request.auth.person)
    return as_json(await gate.call_directly(request.auth, Request(name, arguments.root)))


@router.get("/calls/{id}", response=A_CALL)
async def call(request: TokenRequest, id: UUID) -> Json:
    return as_json(await database_step(approvals.visible_calls(request.auth).get)(pk=id))


@router.post("/calls/{id}/approve", response=A_CALL)
async def approve(request: TokenRequest, id: UUID) -> Json:
    """Needs an owner's or a member's token that was made to approve. It works once."""
    return as_json(await approvals.approve(request.auth, id))


@router.post("/calls/{id}/decline", response=A_CALL)
async def decline(request: TokenRequest, id: UUID) -> Json:
    return as_json(await approvals.decline(request.auth, id))
