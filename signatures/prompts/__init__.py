"""The dspy.Signatures of every stage. Only `specbound.program` imports them, as they load DSPy."""
