"""The repair of a user's own module's output."""

import dspy


class RepairText(dspy.Signature):
    """Change the draft only as far as the findings require. Keep its format and every part that is not at fault."""

    inputs: str = dspy.InputField(desc="What the draft was made from")
    draft: str = dspy.InputField()
    findings: str = dspy.InputField()
    attempt: int = dspy.InputField(desc="Which repair this is, from 1")
    repaired: str = dspy.OutputField(desc="The whole draft, mended")
