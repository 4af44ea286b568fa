"""Messages can be found by gettext's tools, and are looked up for each reader."""

import ast
import gettext
import string

import pytest

from glucoscope.presentation.messages.translation import _, catalogue, ngettext
from tests.servers import ROOT

LATER = ("N_", "Message", "counted")  # translated where they are shown
PLURAL = ("ngettext", "counted")
SOURCES = sorted(path for package in ("dashboard", "glucoscope") for path in (ROOT / package).rglob("*.py"))


class Shouting(gettext.NullTranslations):
    def gettext(self, message):
        return message.replace("Hello", "HELLO")


def test_a_message_is_translated_before_its_values_go_in():
    token = catalogue.set(Shouting())
    assert _("Hello, {name}.", name="Hello {x}") == "HELLO, Hello {x}."
    catalogue.reset(token)
    assert _("Hello") == "Hello"


@pytest.mark.parametrize(("number", "text"), [(1, "1 night"), (0, "0 nights"), (1200, "1,200 nights")])
def test_plurals(number, text):
    assert ngettext("{n} night", "{n} nights", number) == text


def faults_in(tree):
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    in_functions = {id(node) for function in functions for node in ast.walk(function)}
    f_strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
    in_f_strings = {id(node) for f_string in f_strings for node in ast.walk(f_string)}
    for call in ast.walk(tree):
        name = isinstance(call, ast.Call) and getattr(call.func, "id", None)
        if name not in ("_", "ngettext", *LATER):
            continue
        messages = call.args[: 2 if name in PLURAL else 1]
        if any(isinstance(message, ast.JoinedStr | ast.BinOp) for message in messages):
            yield call.lineno, "is not one literal"
        if id(call) in in_f_strings and any(isinstance(message, ast.Constant) for message in messages):
            yield call.lineno, "is inside an f-string, where Babel does not look"
        if name not in LATER and id(call) not in in_functions:
            yield call.lineno, "is translated once, at import"
        given = {keyword.arg for keyword in call.keywords} | ({"n"} if name in PLURAL else set())
        for message in messages:
            if name != "N_" and isinstance(message, ast.Constant) and None not in given:
                wanted = {
                    field for _text, field, *_rest in string.Formatter().parse(message.value) if field is not None
                }
                if not wanted <= given:
                    yield call.lineno, f"lacks {wanted - given}"


def test_every_message_is_whole_and_has_its_values():
    faults = [(path.name, *fault) for path in SOURCES for fault in faults_in(ast.parse(path.read_text("utf-8")))]
    assert faults == []
