"""A web service that fixes a contract for approval, and then streams the writing.

SPECBOUND_MODEL=PROVIDER/NAME uvicorn service:create_app --factory --app-dir examples
"""

import json
import logging
from collections.abc import AsyncIterator
from contextlib import aclosing

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel

import specbound

log = logging.getLogger("service")
STATUS = {"input": 422, "rate_limit": 429, "outage": 503}


class Job(BaseModel):
    request: str
    evidence: list[specbound.Evidence] = []
    contract: specbound.Contract | None = None


def create_app(program: specbound.Program | None = None) -> FastAPI:
    program = program or specbound.Program(settings={"max_seconds": 300})
    program.warm_up("write")
    app = FastAPI()

    @app.exception_handler(specbound.SpecboundError)
    async def refuse(_: Request, error: specbound.SpecboundError) -> JSONResponse:
        return JSONResponse(public(error), STATUS.get(error.code, 502))

    @app.post("/contracts")
    async def propose(job: Job) -> specbound.Contract:
        return await program.aarchitect(job.request, contract=job.contract, evidence=job.evidence)

    @app.post("/documents")
    async def write(job: Job) -> StreamingResponse:
        events = program.events("write", job.request, contract=job.contract, evidence=job.evidence)

        async def lines() -> AsyncIterator[str]:
            try:
                async with aclosing(events):  # A client that goes away stops the job.
                    async for event in events:
                        yield event.model_dump_json() + "\n"
            except specbound.SpecboundError as error:
                yield json.dumps({"kind": "error", "value": public(error)}) + "\n"
            finally:
                log.info("spent %s calls", events.usage.calls)

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    return app


def public(error: specbound.SpecboundError) -> dict[str, str]:
    """Only a fault of the input is the client's to read. The others name your server and your account."""
    log.warning("%s", error)
    return {"code": error.code, "message": str(error) if error.code == "input" else "The model is not available."}
