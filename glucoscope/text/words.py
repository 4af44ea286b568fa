"""Numbers as they are said in a sentence."""


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    if hours >= 72:
        return f"{hours / 24:.1f}".removesuffix(".0") + " days"
    return " ".join(part for part in (f"{hours} h" * (hours > 0), f"{rest} min" * (rest > 0 or hours == 0)) if part)


def clock(minute_of_day: float) -> str:
    hours, minutes = divmod(round(minute_of_day) % 1440, 60)
    return f"{hours:02}:{minutes:02}"
