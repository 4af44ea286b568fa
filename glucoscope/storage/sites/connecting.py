"""Connecting and disconnecting. Nothing is stored until the site has answered."""

import re
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, Question
from glucoscope.core.language.message import Message
from glucoscope.readers.zones import check_zone
from glucoscope.storage.editing.corrections import TIMEZONE, give_answers
from glucoscope.storage.queries import Change, clean_name, earlier_zone
from glucoscope.storage.sites.address import TOKEN_STEPS, Address, SiteError
from glucoscope.storage.sites.client import Client, client_for
from glucoscope.storage.sites.connection import (
    Connection,
    Progress,
    connection_of,
    drop_connection,
    store_token,
    token_of,
)
from glucoscope.storage.sites.profiles import PROFILES
from glucoscope.storage.workspace import Workspace

HOSTED_CONNECTS_TO_NOTHING = Message(
    "This server connects to nothing. It would have to keep your token, and anyone could make it "
    "open any address. Run Glucoscope on your own computer to connect a site."
)

_TOKEN = re.compile(r"(\w*-)*[0-9a-f]{16,}", re.ASCII)  # a name and a digest, or a digest alone


def connect(workspace: Workspace, url: str, token: str, name: str, timezone: str = "") -> Connection:
    """To the person of that name, made if need be.

    Connecting the same site again takes the new token and zone, and has its whole history fetched again.
    """
    if workspace.is_hosted:
        raise SiteError(HOSTED_CONNECTS_TO_NOTHING)
    address = Address.parse(url)
    token = token.strip() or address.token
    name = clean_name(name)
    zone = check_zone(timezone).key if timezone.strip() else ""
    _check_person(workspace, name, address)
    is_new_token = bool(token) and token != _stored_token(workspace, name)
    if is_new_token and not _TOKEN.fullmatch(token):
        raise SiteError(
            Message(
                "That is not a token. A token looks like name-0123456789abcdef. The API secret is not "
                "accepted, because it can change and delete the site's data. {steps}",
                steps=TOKEN_STEPS,
            )
        )
    with client_for(address, token) as client:
        client.check_is_nightscout()
        if is_new_token and client.may_write():
            raise SiteError(
                Message(
                    "That is an administrator's token or the API secret. It can change and delete the site's "
                    "data, so it was not stored. An open site needs no token. {steps}",
                    steps=TOKEN_STEPS,
                )
            )
        zone = zone or _earlier_zone(workspace, name) or _zone_of_profile(client)
    with workspace.library.changing() as change:
        person = change.named(name)
        person_id = person.id if person else change.add_person(name)
        connection = Connection(person_id, address.url, zone, Progress())
        damaged = [part for part in connection.parts(change) if not change.originals.is_whole(part.original)]
        for part in damaged:
            change.delete_file(part)
        if earlier := connection_of(change, person_id):
            connection.progress.succeeded_at = earlier.progress.succeeded_at
        if timezone.strip():
            _correct_zone(workspace, change, connection)
        connection.save(change)
        store_token(workspace.library, person_id, token)
    return connection


def disconnect(workspace: Workspace, person_id: str) -> None:
    """The token is erased. What was fetched stays."""
    with workspace.library.changing() as change:
        if connection_of(change, person_id):
            drop_connection(workspace.library, change, person_id)


def local_now(workspace: Workspace, person_id: str) -> pd.Timestamp | None:
    """This moment on a connected person's own clock. None for anyone else."""
    connection = connection_of(workspace.library, person_id)
    if connection is None:
        return None
    return pd.Timestamp.now(connection.current_zone(workspace.library)).tz_localize(None).floor("s")


def _correct_zone(workspace: Workspace, change: Change, connection: Connection) -> None:
    """The other parts follow the first."""
    for part in connection.parts(change)[:1]:
        answers = replace(part.answers, timezone=connection.timezone)
        if answers != part.answers:
            give_answers(workspace.parsed, change, part, answers)


def _check_person(workspace: Workspace, name: str, address: Address) -> None:
    entry = workspace.named(name)
    if entry is None:
        return
    if entry.is_study or workspace.library.named(name) is None:
        raise SiteError(Message("A site cannot be connected to the demo or to a study. Choose another name."))
    earlier = connection_of(workspace.library, entry.id)
    if earlier and earlier.url != address.url:
        raise SiteError(Message("{name} is connected to another site. Disconnect that one first.", name=entry.name))


def _stored_token(workspace: Workspace, name: str) -> str:
    person = workspace.library.named(name)
    return token_of(workspace.library, person.id) if person else ""


def _earlier_zone(workspace: Workspace, name: str) -> str:
    person = workspace.library.named(name)
    if person is None:
        return ""
    if connection := connection_of(workspace.library, person.id):
        return connection.current_zone(workspace.library)
    return earlier_zone(workspace.library.files(person.id))


def _zone_of_profile(client: Client) -> str:
    """Only a place's zone will do. A fixed offset knows no summer time, and UTC is what a new profile starts with."""
    stated = ""
    with suppress(LookupError, TypeError):
        newest = client.documents(PROFILES, {"count": 1})[0]
        stated = str(newest["store"][newest["defaultProfile"]]["timezone"])
    if "/" in stated and not stated.casefold().startswith("etc/"):
        with suppress(GlucoscopeError):
            return check_zone(stated).key
    text = _zone_question(stated)
    option = "--timezone ZONE, such as Europe/London"
    raise OpenQuestionError(Question(TIMEZONE, text, option, ()))


def _zone_question(stated: str) -> Message:
    """The sign in such a name is the reverse of the usual one."""
    question = Message(
        "Which time zone does this person live in? The site holds only UTC times, and its profile names no place."
    )
    _, prefix, hours = stated.upper().partition("ETC/GMT")
    if not prefix or not hours.lstrip("+-").isdigit():
        return question
    # Translators: "It" is the site's profile.
    return Message("{question} It says {offset}.", question=question, offset=f"UTC{-int(hours):+d}")
