"""The two things that a model writes of a document: a section, and an edit."""

from pydantic import BaseModel, Field


class Section(BaseModel):
    title: str
    text: str = Field(description="Markdown, without the section's own heading")

    def __str__(self) -> str:
        return f"## {self.title}\n{self.text}"


class TextEdit(BaseModel):
    section: str = Field(description="The title of the section")
    old: str = Field(
        description="The words to replace, copied exactly, and enough of them to stand only once in that section. "
        "Empty to add to the section's end, or to add the section"
    )
    new: str = Field(description="What takes their place. Empty to delete them")
