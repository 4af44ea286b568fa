"""Foods, from the words on meals, ranked by the rise that goes with them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

import pandas as pd

from glucoscope.review.meals.groups import FEWEST_TYPICAL_MEALS

# Not \W, which would cut a word at each combining mark.
_BETWEEN_WORDS = re.compile(r"""[\s\d!"#$%&()*+,./:;<=>?@\[\\\]^_`{|}~–—…“”„«»×½¼¾、\uff0c。-]+""")
_JOINING_WORDS = "an and at for from in of on or some the to with und mit et de du au avec con en met"
_AMOUNT_WORDS = "cup cups gr gram grams half kcal large medium ml oz piece pieces slice slices small tbsp tsp"
_NOT_FOODS = frozenset(f"{_JOINING_WORDS} {_AMOUNT_WORDS}".split())


class Naming(StrEnum):
    WORD = "word"
    LABEL = "label"


@dataclass(frozen=True)
class Food:
    name: str
    meals: tuple[int, ...]  # the places of its usable meals in the table of meals
    left_out: tuple[int, ...]  # and of its others
    rise_mgdl: float  # the median of its meals' rises
    least_mgdl: float
    most_mgdl: float

    @property
    def is_repeated(self) -> bool:
        return len(self.meals) > 1

    @property
    def repeats(self) -> int:
        """How many meals, up to the number that makes a food typical."""
        return min(len(self.meals), FEWEST_TYPICAL_MEALS)


def ranked_foods(meals: pd.DataFrame, naming: Naming) -> tuple[Food, ...]:
    """The largest rise first. Foods eaten twice, and then once, come last: chance decides those."""
    labels = meals.label[meals.label != ""].to_dict()
    places = _by_word(labels) if naming is Naming.WORD else _by_label(labels)
    rises = meals.rise[meals.usable].to_dict()
    foods = [_food(name, own, rises) for name, own in places.items() if any(place in rises for place in own)]
    return tuple(sorted(foods, key=lambda food: (-food.repeats, -food.rise_mgdl, food.name)))


def food_table(foods: Sequence[Food]) -> pd.DataFrame:
    rows = [(food.name, len(food.meals), food.rise_mgdl, food.least_mgdl, food.most_mgdl) for food in foods]
    return pd.DataFrame(rows, columns=["food", "meals", "rise", "least", "most"]).round(1)


def _food(name: str, places: Sequence[int], usable_rises: dict[int, float]) -> Food:
    usable = tuple(place for place in places if place in usable_rises)
    left_out = tuple(place for place in places if place not in usable_rises)
    rises = [usable_rises[place] for place in usable]
    return Food(name, usable, left_out, median(rises), min(rises), max(rises))


def _by_label(labels: dict[int, str]) -> dict[str, Sequence[int]]:
    """Whatever their case, under the first spelling."""
    places = defaultdict(list)
    for place, label in labels.items():
        places[label.casefold()].append(place)
    return {labels[own[0]]: own for own in places.values()}


def _by_word(labels: dict[int, str]) -> dict[str, Sequence[int]]:
    """Words that only ever come together, such as "peanut butter", cannot be told apart, and are one food."""
    words = {place: _words_in(label) for place, label in labels.items()}
    known = {word for own in words.values() for word in own}
    places = defaultdict(list)
    for place, own in words.items():
        for word in dict.fromkeys(_singular(word, known) for word in own):
            places[word].append(place)
    together = defaultdict(list)
    for word, own_places in places.items():
        together[tuple(own_places)].append(word)
    named: dict[str, Sequence[int]] = {}
    for shared, names in together.items():
        # A label of just these words reads better: "Toast and jam".
        whole_labels = (labels[place] for place in shared if len(names) > 1 and words[place] == names)
        name = next(whole_labels, " ".join(names))
        named[name[0].upper() + name[1:]] = shared
    return named


def _words_in(label: str) -> list[str]:
    words = (word.strip("'’") for word in _BETWEEN_WORDS.split(label.lower()))
    return [word for word in words if word not in _NOT_FOODS and (len(word) > 1 or not word.isascii())]


def _singular(word: str, known: set[str]) -> str:
    """Only where the diary has the singular too."""
    stems = (word.removesuffix("s"), word.removesuffix("es"))
    return next((stem for stem in stems if stem != word and stem in known), word)
