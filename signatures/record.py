"""The base of every record that users receive or store."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A model that refuses unknown keys, so that a typo never passes in silence."""

    model_config = ConfigDict(extra="forbid")
