"""The words of the world."""

from dataclasses import dataclass

# One stock of names serves people, places, companies and ships, so only context tells them apart.
NAMES = [
    start + end
    for start in (
        "Ar",
        "Bel",
        "Cor",
        "Dun",
        "El",
        "Fal",
        "Gar",
        "Hol",
        "Kel",
        "Lor",
        "Mar",
        "Nor",
        "Ros",
        "Tam",
    )
    for end in ("den", "wick", "ton", "by", "mont", "ley")
]
FIRST_NAMES = {
    "she": ("Ana", "Mia", "Ingrid", "Leila", "Noor", "Sofia", "Yuki", "Grace"),
    "he": ("Omar", "Tomas", "Ivan", "Kofi", "Luis", "Ravi", "Chen", "Peter"),
}
NAME_ENDINGS = {
    "organisation": ("Shipping", "Works", "Bank", "Foods"),
    "location": ("Bay", "Island", "Point", "Harbour"),
    "product": ("Star", "Express", "Clipper"),
}
NOUNS = {
    "person": ("captain", "baker", "pilot", "teacher", "mayor", "engineer", "merchant", "doctor"),
    "organisation": ("company", "council", "union", "museum"),
    "location": ("village", "market", "port", "square"),
    "product": ("ferry", "crane", "engine", "boat", "radio", "lantern"),
}
ADJECTIVES = ("old", "new", "local", "small", "famous", "northern")
TIMES = (
    ("on", "Monday"),
    ("on", "Friday"),
    ("in", "March"),
    ("in", "June"),
    ("at", "dawn"),
    ("after", "lunch"),
)
MANNERS = ("quietly", "quickly", "proudly", "carefully")


@dataclass(frozen=True)
class Verb:
    stem: str
    past: str
    participle: str
    theme: tuple[str, ...]
    """The kinds of thing that ARG1 can be."""
    third: tuple[str, str] | None = None
    """The preposition and the kind of ARG2."""
    relation: str = "Other"
    """Between ARG0 (e1) and ARG1 (e2), in the labels of SemEval-2010 Task 8."""


VERBS = (
    Verb("sell", "sold", "sold", ("product", "organisation"), ("to", "person")),
    Verb("buy", "bought", "bought", ("product", "organisation"), ("from", "organisation")),
    Verb("give", "gave", "given", ("product",), ("to", "organisation")),
    Verb("send", "sent", "sent", ("product", "person"), ("to", "location")),
    Verb("repair", "repaired", "repaired", ("product",)),
    Verb("build", "built", "built", ("product",), relation="Product-Producer(e2,e1)"),
    Verb("design", "designed", "designed", ("product",), ("for", "person"), "Product-Producer(e2,e1)"),
    Verb("use", "used", "used", ("product",), relation="Instrument-Agency(e2,e1)"),
    Verb("join", "joined", "joined", ("organisation",), relation="Member-Collection(e1,e2)"),
    Verb("leave", "left", "left", ("location", "organisation"), ("for", "location"), "Entity-Origin(e1,e2)"),
    Verb("reach", "reached", "reached", ("location",), relation="Entity-Destination(e1,e2)"),
    Verb("visit", "visited", "visited", ("location", "person", "organisation")),
    Verb("praise", "praised", "praised", ("person", "product", "location")),
    Verb("hire", "hired", "hired", ("person", "organisation")),
)
SAY = Verb("say", "said", "said", ())
CONTROL_VERBS = (Verb("hope", "hoped", "hoped", ()), Verb("refuse", "refused", "refused", ()))
NOMINALS = {
    "sell": "sale",
    "buy": "purchase",
    "give": "gift",
    "repair": "repair",
    "build": "building",
    "design": "design",
    "use": "use",
    "hire": "hiring",
}
