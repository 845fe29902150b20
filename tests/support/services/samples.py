"""Made-up works for the stand-ins to hold."""

from litloop.works.record import Author, Work


def _word(number):
    """A different pronounceable word for each number, so that no two titles or names are alike."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    scrambled = (number + 1) * 7_368_787 % len(syllables) ** 4
    return "".join(syllables[scrambled // len(syllables) ** place % len(syllables)] for place in range(4))


def made_up(number, topic="lichen", **fields):
    name = _word(number)
    work = {
        "title": f"{topic.capitalize()} {name} near {_word(number + 100_000)}",
        "authors": (Author(family=name.capitalize(), given="Ada"), Author(family="Moss", given="Ben")),
        "year": 2000 + number % 25,
        "doi": f"10.5555/{topic}.{number}",
        "abstract": f"We surveyed {number + 2} sites. The {topic} cover rose with altitude.",
        "cited_by_count": number % 97,
    }
    return Work(**work | fields)


def many(count, topic="lichen", **fields):
    return [made_up(number, topic, **fields) for number in range(count)]
