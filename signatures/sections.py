"""The typed forms in which a model writes a section. Code turns each into Markdown."""

from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, Field


class Component(BaseModel):
    name: str
    duty: str = Field(description="What it owns and does, in a sentence or two")


class Components(BaseModel):
    users: list[str] = Field(description="The kinds of people and devices that use the system")
    components: list[Component] = Field(description="What is to be built")
    third_parties: list[str] = Field(description="The names of the existing systems that it relies on")


class Table(BaseModel):
    name: str
    key: str = Field(description="The primary key")
    columns: list[str] = Field(description="The other columns, with any unique rule or index that the design needs")
    refers_to: list[str] = Field(default=[], description="The names of the tables that its foreign keys point at")


class Mechanism(BaseModel):
    requirement: int
    component: str = Field(description="The name of the component that answers for it")
    how: str = Field(
        description="The index, constraint, job or setting that makes it hold. Keep its figures, conditions and names"
    )


class Operation(BaseModel):
    component: str = Field(description="The name of the component that offers it")
    call: str = Field(description="Its route or signature")
    result: str = Field(description="What it gives, and when it refuses")


class Message(BaseModel):
    sender: str = Field(description="The name of a component, a user or a third party")
    receiver: str
    says: str = Field(description="What passes, in a few words")


class Risk(BaseModel):
    risk: str
    response: str


class Choice(BaseModel):
    chosen: str
    instead_of: str
    because: str = Field(description="Why, and what the choice costs")


class File(BaseModel):
    name: str
    content: str


class PlannedTask(BaseModel):
    name: str = Field(default="", description="A short name that no other task has")
    requirements: list[int] = Field(description="The numbers of the requirements that it serves")
    task: str = Field(description="What to build, beginning with a verb: about a day's work")
    after: list[str] = Field(default=[], description="The names, or else the numbers, of the tasks that it depends on")
    done_when: str = Field(description="The check that shows it is done")


class RevisedLine(BaseModel):
    line: int = Field(description="Its number")
    text: str


class Answer(BaseModel):
    objection: str = Field(description="The id of the objection")
    outcome: Literal["open", "rejected", "resolved"]
    words: str = Field(description="If resolved, the sentence that does it, copied exactly. If rejected, the reason")


Form: TypeAlias = Literal[
    "prose", "points", "steps", "components", "tables", "mechanisms", "operations", "flow", "risks", "choices",
    "files", "tasks", "json", "answers", "lines",
]  # fmt: skip

BODY_TYPES: dict[Form, Any] = {
    "prose": list[str],
    "points": list[str],
    "steps": list[str],
    "components": Components,
    "tables": list[Table],
    "mechanisms": list[Mechanism],
    "operations": list[Operation],
    "flow": list[Message],
    "risks": list[Risk],
    "choices": list[Choice],
    "files": list[File],
    "tasks": list[PlannedTask],
    "json": Any,
    "answers": list[Answer],
    "lines": list[RevisedLine],
}
