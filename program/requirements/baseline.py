"""The name under which the step writer imports this."""

from specbound.program.requirements.rule_items import only_names_product

__all__ = ["only_names_product"]
