"""A clinic for tests, whose administrator is ana and whose member is ben."""

from unittest import mock

import argon2

from glucoscope.storage.clinic import accounts
from glucoscope.storage.clinic.acting import Actor
from tests.dash_client import DashClient
from tests.servers import local_server

PASSWORD = "a password for the tests"
ANA = Actor("ana", is_admin=True)
BEN = Actor("ben", is_admin=False)
QUICK_HASHER = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


def add_accounts(home):
    with mock.patch.object(accounts, "hasher", QUICK_HASHER):
        for actor in (ANA, BEN):
            accounts.Accounts(home).add(actor.name, PASSWORD, actor.is_admin)


def clinic_server(home):
    add_accounts(home)
    return local_server(home, "--clinic")


def sign_in(page, name, password=PASSWORD, code=""):
    """In a browser. It arrives at People."""
    page.goto("/login")
    for field, value in {"username": name, "password": password, "code": code}.items():
        page.fill(f"[name={field}]", value)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def dash_client_of(http):
    return DashClient(lambda path, body: (http.post(path, json=body) if body else http.get(path)).json)
