"""What the name of a column, or of a type of row, says about it. Patterns are for squeezed names."""

import re

from glucoscope.core.kinds import Kind
from glucoscope.core.units import Unit
from glucoscope.readers.general.amount_units import names_a_rate
from glucoscope.readers.insulins import is_insulin, kind_of_insulin
from glucoscope.readers.roles import Meaning, Role
from glucoscope.readers.tables.table import squeeze, words_of

TIME = r".*(time|date|zeit|datum|fecha|heure|tijd|dato|epoch|дата|время|时间).*|ts|.*dttm.*|data|day"
CLOCK = r"time|zeit|uhrzeit|tid|tijd|heure|h?ora|время"
DAY_NUMBER = r".*days?(from|since).*|studyday|day(number|no|index)"
OFFSET = r"(timezone|tz|utc|gmt)?offset.*|tz|timezone"
PERSON = r"(person|patient|subject|subj|participant|user|usubj|pt|deident)(id|name|no|nr|number|code)?|pid"
PERSON_OR_ROW = r"id|name"
DEVICE = r"device(id|name)?|serial(number)?|sourcename|sensorid"
UNIT = r".*units?|unitofmeasure.*|uom|einheit|unité|unidad|eenheid"
ROW_TYPE = (
    r"(record|event|data|entry|reading|measurement|glucose|bg|value|sample|row)?(type|class|kind|category)"
    r"|event|ereignis|typ|tipo|art|metric|measure(ment)?|parameter|variable"
)
INSULIN_TYPE = r"(bolus|insulin|dose)(type|kind|name|brand)|insulin"
VAGUE_VALUE = r"(value|reading|result|level|measurement|amount|(mess)?wert|valeur|valor|waarde|värde)s?(mgdl|mmoll?)?"
NOTE = r"notes?|comments?|remarks?|notiz(en)?|bemerkung(en)?|commentaires?|заметки"
DOSES_IN_WORDS = r"medications?|medikament.*|(?!non).*insulin.*"
CONTROL_TEST = r"controltest"
# Where these stand beside it, "glucose" is a nutrient, and "GL" the glycaemic load.
NUTRIENT = r"(fructose|sucrose|lactose|galactose|maltose|starch)g?|gi|glyca?emicindex"
MACRONUTRIENT = r"(total)?(prot|fat|fett|fib(er|re)|k?cal(or|$)|kalor|energ|eiwei|lipid|sugarsg?$|sugarg$).*"
FOOD = (
    r"(food|dish|meal|recipe)s?(names?|items?|descriptions?|eaten|tags?|log|diary)|foods?|dish(es)?|(what)?(i|you)?ate"
    r"|eaten|diet|essen|lebensmittel|speisen?|nahrung(smittel)?|gericht|aliments?|alimentos?|cibo|voedsel|еда|食物"
    r"|dietaryintake|loggedfood|food(s)?(and)?drinks?(consumed)?|foods?consumed|what(did|have)(i|you)eat(en)?|menu"
    r"|(was)?gegessen|nourriture|plats?|platos?|pratos?|alimenti|piatto|eten|voeding|gerecht|mat|mad|livsmedel|ruoka"
    r"|jedzenie|potrawa|jídlo|potravina|étel|yemek|блюдо|продукты?|饮食|食品名?|食事内容|음식"
)
MEAL = (
    r"meals?(type)?|snacks?|mahlzeit(en)?|repas|comidas?|pasto|maaltijd|måltid|refeição|posiłek|ateria|öğün|食事|식사"
)
SLOT = (
    r"breakfast|brunch|lunch|dinner|supper|snacks?|frühstück|mittag(essen)?|abend(essen|brot)|zwischenmahlzeit"
    r"|(petit)?déjeuner|dîner|goûter|collation|desayuno|almuerzo|merienda|cena|colazione|pranzo|spuntino|ontbijt"
    r"|avondeten|fru?o?kost|morgenmad|middag|aftensmad|almoço|jantar|śniadanie|obiad|kolacja|aamiainen|lounas"
    r"|завтрак|обед|ужин|перекус|[早午晚]餐|[朝昼夕]食"
)
DESCRIPTION = r"descriptions?|details?|text|body|what|beschreibung|bezeichnung|descripción|descrizione|omschrijving"
EXERCISE = (
    r"(exercise|workout|sport|training)s?(type|name|activity)?|physicalactivity|sportart|bewegung|exercice|ejercicio"
    r"|deporte|esercizio|exercício|träning|liikunta|спорт|运动"
)
EXERCISE_MINUTES = rf"({EXERCISE})(duration)?min(s|utes)?"
DURATION = r"((exercise|workout|activity)?duration|dauer|durée|duración|durata|duur)(in)?[a-z]{0,7}|min(s|utes|uten)?"
START = r"start(ed)?(at|time|date)?"
END = r"end(ed)?(at|time|date)?"
NEVER_FOOD = rf"place|location|where|ort|lieu|mood|feelings?|symptoms?|(week)?day|.*(unit|url|photo)s?|{INSULIN_TYPE}"
# Of food or of money, though a few apps call their readings so.
QUANTITY = (
    r".*(amount|quantity|serving|portion|size|price|cost|total|rating|hunger|fullness|points|duration|minutes).*"
    r"|qty|sum|menge|anzahl|betrag|quantité|montant|cantidad|importe|importo|bedrag|oz"
)

_MONEY_WORDS = {
    *("balance", "debit", "credit", "payee", "payer", "merchant", "iban", "currency", "transaction", "invoice"),
    *("withdrawal", "withdrawals", "deposit", "deposits", "paid", "payment", "money", "fee", "price"),
    *("saldo", "solde", "débit", "crédit", "buchungstag", "verwendungszweck", "währung", "kontostand", "umsatz"),
    *("usd", "eur", "gbp", "chf", "cad", "aud"),
}
_GLUCOSE = re.compile(
    r"glu[ck][oó]|(?<!hypo)(?<!hyper)gl[iuy][ck]a?[eé]m|глюкоз|血糖|bgvalue|verensokeri|(blood|blut|bloed|blod)(sugar|zucker|suiker|s[uo][ck]ker)"
    r"|finger(stick|prick)|^(finger|meter|capillary)(value|reading)?$"
    r"|^(gl|bg|sg|sgv|cgm|cbg|egv|bgl|bz)(value|level|reading)?(mgdl|mmoll?)?$"
)
_GLUCOSE_WORDS = {"gl", "bg", "sg", "sgv", "cgm", "cbg", "smbg", "mbg", "egv", "bgl", "bgm", "bz"}
_ABOUT_GLUCOSE_WORDS = {
    *("rate", "roc", "change", "trend", "delta", "diff", "difference", "slope", "direction", "arrow", "rise"),
    *("target", "goal", "limit", "threshold", "alarm", "alert", "isf", "sensitivity", "factor", "correction"),
    *("mean", "avg", "average", "median", "min", "max", "minimum", "maximum", "sd", "std", "cv", "deviation"),
    *("predicted", "prediction", "pred", "forecast", "eventual", "count", "index", "load", "score", "noise"),
    *("id", "serial", "flag", "status", "type", "source", "unit", "units", "urine"),
}
_ABOUT_GLUCOSE_ENDING = re.compile(r"(rate|change|trend|target|units?|type|source)$")
_OTHER_UNIT_WORDS = {"g", "gram", "grams", "mg", "kcal", "tsp", "tablets", "tabs", "u", "iu", "kg", "ml"}
_OTHER_SUBSTANCE = re.compile(
    r"[kc][eé]ton|la[ck]tat|cholest|[hl]dl|trigl|[ck]reatin|urea|uric|calcium|sodium|potassium|bilirub|a1c|h(a?e|ä)moglob"
)
_OTHER_MEASURE = re.compile(
    r"step|distance|weight|gewicht|height|heart|pulse|pressure|sleep|exercis|activit|workout|calor|energy|temperat"
    r"|protein|^fat|fib(er|re)|sodium|water|^hr$|^bmi$|^age$"
    r"|bodyfat|bodymass|waist|oxygen|spo2|vo2|hrv|respirat|flights|floors|walking|running|cycling|swimming"
    r"|caffeine|alcohol|stress|mood|journal"
)
_COUNTS_ROWS = re.compile(r"|.*id|index|nr|no|number")
_GRAMS_PER_LITRE = re.compile(r"(?<![^\W\d_])g ?/ ?l\b", re.IGNORECASE)
_SENSOR = re.compile(r"cgm|sensor|egv|sgv|^sg|histor|verlauf|timeseries|interstit|dexcom|libre")
_METER = re.compile(r"[ck]alib|finger|manu[ae]l|(?<!i)meter|bgm|mbg|strip|capill|bgcheck")
_BLOOD = re.compile(r"blood|blut|bloed|blod|^c?bg")
_TIME_OF_OTHER_THINGS = {"internal", "system", "utc", "gmt", "created", "updated", "modified", "upload", "end", "ended"}

_NOT_AN_AMOUNT = re.compile(
    r"type|select|request|recommend|suggest|programm|estimat|duration|(?<!bed)(?<!lunch)time$|number|count$|iob|cob$|onboard|active"
    r"|ratio|factor|sensitiv|daily|perday|cumul|flag|(non|nicht|niet|icke|ikke|no|não|nie|sansvaleur|senzavalore)num[eé]ri|percent|max|plasma|serum|pmol|iuml|uuml"
)
_RATE = re.compile(r"basalrate|basal.*(i?[ue]|units?)(per)?(h|hr|hour)$")
_BASAL_INJECTION = re.compile(r"(?!.*(pump|csii|temp)).*basal(insulin|dose|injection).*")
_INSULIN = re.compile(r"(total)?insuline?a?(dose|value|delivered|amount)?(u|iu|ie|e|units?)?|инсулин.*")
_LIKE_AN_INSULIN = re.compile(r"fasting|longi|langu|^long$")
_CARBS = re.compile(
    r"carb(?!on)|^cho(g|grams)?$|kohlenhydrat|glucides|koolhydra"
    r"|k[ou]lhydra|karbo?hydra|hidratos|hiilihydr|węglowod|sacharid|碳水|炭水化物|^mealg$|^g?khg?$|углевод"
)
_NOT_GRAMS_WORDS = {
    "be",
    "ke",
    "khe",
    "exchange",
    "exchanges",
    "serving",
    "servings",
    "portions",
    "units",
    "kcal",
}

_NEVER_GLUCOSE_ROW = re.compile(r"control|kontroll|alarm|alert|error|target")
_WHEN_TESTED = re.compile(
    r"(before|after|fasting|bedtime|overnight|random|general|nomark|nüchtern|vordem|nachdem).*"
    r"|(pre|post)(meal|prandial|breakfast|lunch|dinner)|breakfast|lunch|dinner|morning|evening|night"
)
_SCAN = re.compile(r"scan|directread|skann?|numérisation")
_FLAG_WORDS = {
    "is",
    "has",
    "had",
    "took",
    "taken",
    "given",
    "event",
    "marker",
    "mark",
    "indicator",
    "yn",
    "yes",
    "bool",
}
_ROW_BY_UNIT = {
    "u": Meaning.INSULIN,
    "iu": Meaning.INSULIN,
    "ie": Meaning.INSULIN,
    "uh": Meaning.BASAL_RATE,
    **dict.fromkeys(("kg", "lb", "lbs", "bpm", "mmhg", "kcal", "km", "min", "count"), Meaning.IGNORE),
}


def is_named(title: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, squeeze(title)))


def is_an_id(title: str) -> bool:
    return words_of(title)[-1:] == ["id"] or is_named(title, "(rec|record|row|bolus|event)id")


def is_about_treatment(title: str) -> bool:
    return bool(_CARBS.search(squeeze(title)) or re.search("delivered|iob|cob", squeeze(title))) or mentions_insulin(
        title
    )


def mentions_insulin(title: str) -> bool:
    return bool(re.search("bolus|basal|insul|dose", squeeze(title)))


def is_about_money(title: str) -> bool:
    return bool(set(words_of(title)) & _MONEY_WORDS or re.search("[$€£¥]", title))


def mentions_glucose(title: str) -> bool:
    """Whether or not the column holds readings of it."""
    return bool(_GLUCOSE.search(squeeze(title)) or set(words_of(title)) & _GLUCOSE_WORDS or has_glucose_unit(title))


def is_in_grams_per_litre(text: str) -> bool:
    return bool(_GRAMS_PER_LITRE.search(text))


def names_glucose(title: str) -> bool:
    """A glucose name with a unit that fits, or with none."""
    words = set(words_of(title))
    if not (_GLUCOSE.search(squeeze(title)) or words & _GLUCOSE_WORDS) or _is_not_a_reading(title):
        return False
    if Unit.named_in(title) or is_in_grams_per_litre(title):
        return True
    return "%" not in title and not words & _OTHER_UNIT_WORDS


def has_glucose_unit(title: str) -> bool:
    return Unit.named_in(title) is not None and not _is_not_a_reading(title)


def names_something_else(title: str) -> bool:
    """Whether a column of numbers is known not to hold glucose readings."""
    name = squeeze(title)
    if _is_not_a_reading(title) or _OTHER_MEASURE.search(name) or _COUNTS_ROWS.fullmatch(name):
        return True
    return not Unit.named_in(title) and bool(set(words_of(title)) & _OTHER_UNIT_WORDS)


def names_sensor(title: str) -> bool:
    return bool(_SENSOR.search(squeeze(title))) and not names_meter(title)


def names_meter(title: str) -> bool:
    return bool(_METER.search(squeeze(title)))


def names_scan(title: str) -> bool:
    return bool(_SCAN.search(squeeze(title)))


def may_name_a_flag(title: str) -> bool:
    return "?" in title or bool(set(words_of(title)) & _FLAG_WORDS)


def names_blood(title: str) -> bool:
    """Beside a sensor this means a fingerstick. Alone, it is said of sensors too."""
    return bool(_BLOOD.search(squeeze(title)))


def is_secondary_time(title: str) -> bool:
    return bool(set(words_of(title)) & _TIME_OF_OTHER_THINGS)


def says_utc(title: str) -> bool:
    return bool({"utc", "gmt", "zulu"} & set(words_of(title))) and not re.search(r"[+−-] ?\d", title)


def is_intravenous(title: str) -> bool:
    return squeeze(title).endswith(("iv", "intravenous"))


def amount_role(title: str) -> Role | None:
    name = squeeze(title)
    if _NOT_AN_AMOUNT.search(name) or is_an_id(title):
        return None
    if _RATE.search(name) or ("basal" in name and names_a_rate(title)):
        return None if "%" in title else Role.BASAL_RATE
    if _CARBS.search(name) and "bolus" not in name and "insulin" not in name:
        is_in_grams = "%" not in title and not set(words_of(title)) & _NOT_GRAMS_WORDS
        return Role.CARBS if is_in_grams else None
    if _BASAL_INJECTION.fullmatch(name):
        return Role.LONG_ACTING
    if "basal" in name and "long" not in name:
        return None  # a rate, a micro-dose and an injection all go by this name
    if _OTHER_MEASURE.search(name) or names_glucose(title) or Unit.named_in(title) or _LIKE_AN_INSULIN.search(name):
        return None
    kind = kind_of_insulin(" ".join(words_of(title)))
    if kind is not Kind.INSULIN:
        return Role(kind.value)
    if _INSULIN.fullmatch(name) or re.fullmatch(r".+insulin(u|iu|units?)?", name):
        return Role.INSULIN
    return None


def meaning_of(row_type: str) -> Meaning | None:
    """What a type of row is, if its name tells."""
    name = squeeze(row_type)
    if is_never_glucose(row_type):
        return Meaning.IGNORE
    if says_when_tested(row_type):
        return None
    if _OTHER_MEASURE.search(name):
        return Meaning.IGNORE
    if names_scan(row_type):
        return Meaning.SCAN
    if role := amount_role(row_type):
        return Meaning(role.value)
    if is_insulin(row_type):
        return None
    if names_meter(row_type):
        return Meaning.METER
    if name == "cbg" or (names_sensor(row_type) and not re.search("start|stop|change|end$|warm", name)):
        return Meaning.SENSOR
    if names_glucose(row_type) or has_glucose_unit(row_type) or name == "blood":
        return Meaning.GLUCOSE
    return _ROW_BY_UNIT.get(name)


def event_meaning(row_type: str) -> Meaning | None:
    """What a type of row with no amount is, if its name tells."""
    if is_named(row_type, f"{FOOD}|{MEAL}"):
        return Meaning.MEAL
    if is_named(row_type, f"{EXERCISE}|activity|aktivität"):
        return Meaning.EXERCISE
    return Meaning.NOTE if is_named(row_type, f"{NOTE}|journal(entry)?") else None


def says_when_tested(row_type: str) -> bool:
    return is_named(row_type, _WHEN_TESTED.pattern)


def is_never_glucose(row_type: str) -> bool:
    name = squeeze(row_type)
    return bool(_NEVER_GLUCOSE_ROW.search(name) or _OTHER_SUBSTANCE.search(name))


def _is_not_a_reading(title: str) -> bool:
    name = squeeze(title)
    if _OTHER_SUBSTANCE.search(name) or _ABOUT_GLUCOSE_ENDING.search(name):
        return True
    return bool(set(words_of(title)) & _ABOUT_GLUCOSE_WORDS)
