"""A meal or exercise that is written twice counts once, with the words of both."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import DESCRIBED_KINDS
from glucoscope.core.rows import category_type, is_one_of


def with_words_of_twins(rows: pd.DataFrame, twin: Array) -> pd.DataFrame:
    """`twin` is, for each row that is about to be dropped, the row that stands for it, and otherwise -1."""
    if not (twin >= 0).any():
        return rows
    dropped = np.flatnonzero((twin >= 0) & is_one_of(rows.kind, *DESCRIBED_KINDS) & ~is_one_of(rows.note, ""))
    if not len(dropped):
        return rows
    texts = rows.note.cat.categories.tolist()
    codes = rows.note.array.codes.astype(np.int32)
    words: dict[int, str] = {}
    for row, kept in zip(dropped.tolist(), twin[dropped].tolist(), strict=True):
        words[kept] = _both(words.get(kept, texts[codes[kept]]), texts[codes[row]])
    code_of = {text: code for code, text in enumerate(dict.fromkeys([*texts, *words.values()]))}
    codes[list(words)] = [code_of[text] for text in words.values()]
    return rows.assign(note=pd.Categorical.from_codes(codes, dtype=category_type(*code_of)))


def _both(first: str, second: str) -> str:
    if second.casefold() in first.casefold():
        return first
    return second if first.casefold() in second.casefold() else f"{first}, {second}"
