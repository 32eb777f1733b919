"""Usage errors quote what was typed, and that may be an address with a password."""

from typing import Any

import typer
from typer.core import TyperGroup

from formbook.tables.addresses import hide_password


class PasswordHidingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            error.message = hide_password(error.message)
            raise
