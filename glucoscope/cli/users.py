"""glucoscope users"""

import os
from typing import TYPE_CHECKING

import click

from glucoscope.cli.console import print_table, warn

if TYPE_CHECKING:
    from glucoscope.storage.clinic.accounts import Accounts

_ADMIN = "admin"
_MEMBER = "member"
_ROLE = click.Choice([_MEMBER, _ADMIN])


@click.group()
def users() -> None:
    """Manage the accounts of `serve --clinic`. A password is asked for, or taken from GLUCOSCOPE_PASSWORD."""


@users.command()
@click.argument("name")
@click.option("--role", type=_ROLE, default=_MEMBER, show_default=True)
def add(name: str, role: str) -> None:
    """Add an account."""
    account = _accounts().add(name, _password(), role == _ADMIN)
    warn(f"Added the {role} {account.name}.")


@users.command("list")
def list_accounts() -> None:
    """List the accounts."""
    import pandas as pd

    rows = [
        (each.name, _ADMIN if each.is_admin else _MEMBER, bool(each.is_enabled), each.has_code)
        for each in _accounts().all()
    ]
    print_table(pd.DataFrame(rows, columns=["name", "role", "enabled", "one_time_code"]))


@users.command()
@click.argument("name")
def disable(name: str) -> None:
    """Sign them out, and refuse them from now on."""
    _accounts().disable(name)
    warn(f"{name} is signed out, and can no longer sign in.")


@users.command()
@click.argument("name")
def enable(name: str) -> None:
    """Let them sign in again, also after too many wrong tries."""
    _accounts().enable(name)
    warn(f"{name} can sign in.")


@users.command("set-role")
@click.argument("name")
@click.argument("role", type=_ROLE)
def set_role(name: str, role: str) -> None:
    """Make them an administrator or a member."""
    _accounts().set_role(name, role == _ADMIN)
    warn(f"{name} now has the role {role}.")


@users.command("reset-password")
@click.argument("name")
def reset_password(name: str) -> None:
    """Give them a new password, and sign them out."""
    accounts = _accounts()
    accounts.set_password(accounts.named(name).name, _password())
    warn(f"{name} has a new password, and is signed out.")


@users.command("reset-code")
@click.argument("name")
def reset_code(name: str) -> None:
    """Remove their one-time code, as after a lost phone, and sign them out."""
    _accounts().remove_code(name)
    warn(f"{name} now signs in with a password alone.")


def _accounts() -> "Accounts":
    from glucoscope.folders import home
    from glucoscope.storage.clinic.accounts import Accounts

    return Accounts(home())


def _password() -> str:
    chosen = os.environ.get("GLUCOSCOPE_PASSWORD")
    return chosen or click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
