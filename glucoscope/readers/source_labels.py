"""How formats, streams and columns are named to a reader."""

from glucoscope.core.language.message import Message

# A format's or stream's name is its key, in the library and in data files. Those that are words have a label.
_LABELS = {
    # Translators: a kind of file, from no device that Glucoscope knows.
    "Table": Message("Table"),
    # Translators: a kind of file, in the layout that Glucoscope itself exports.
    "Plain table": Message("Plain table"),
    "Predictions": Message("Predictions"),
    "Response-time trials": Message("Response-time trials"),
    "UCI diabetes log": Message("UCI diabetes log"),
    "CareLink (legacy)": Message("CareLink (legacy)"),
    "FreeStyle Libre desktop": Message("FreeStyle Libre desktop"),
    "Sensor": Message("Sensor"),
}


def source_label(name: str) -> str:
    """Of a format, or of a stream such as "Table 2". Products' names and the user's own stay as they are."""
    route, _space, number = name.rpartition(" ")
    if number.isdigit() and route in _LABELS:
        return Message("{source} {number}", source=_LABELS[route], number=number)
    return _LABELS.get(name, name)


def quoted(name: str) -> Message:
    # Translators: a name from the user's file, in your language's quotation marks.
    return Message("“{name}”", name=name)


def with_examples(column: str, examples: str) -> Message:
    return Message("{column}: {examples}", column=column, examples=examples)
