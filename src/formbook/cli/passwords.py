"""Usage errors quote what was typed, and that may be an address with a password."""

from typing import Any

import typer
from typer.core import TyperGroup


class PasswordHidingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            if "://" in error.message:
                from formbook.tables.addresses import hide_password

                error.message = hide_password(error.message)
            raise
