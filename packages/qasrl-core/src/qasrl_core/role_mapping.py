"""From slots to roles, labels and abstract questions: Tables 7 and 8 of He et al. 2015."""

from typing import NamedTuple

from qasrl_core.slots import CORE_WH, GAPPED, HAVE, PLACEHOLDERS, Slots


class Role(NamedTuple):
    name: str
    """R0, R1, R2, or an adjunct's wh-word."""
    prep: str = ""

    def __str__(self) -> str:
        return f"{self.name}[{self.prep}]" if self.prep else self.name


class Label(NamedTuple):
    role: Role
    value: str = ""
    """The placeholder that stands for the role. An adjunct has none."""

    def __str__(self) -> str:
        return f"{self.role}:{self.value}"


class Roles(NamedTuple):
    """`wh` is the role that is asked for; a slot that is empty has none."""

    wh: Role
    subj: Role | None
    obj: Role | None
    obj2: Role | None


class AbstractQuestion(NamedTuple):
    """Its roles have the preposition `p` or none."""

    roles: Roles
    is_passive: bool


R0, R1, R2 = Role("R0"), Role("R1"), Role("R2")


def roles(slots: Slots) -> Roles:
    core, passive = slots.wh in CORE_WH, slots.is_passive
    stranded = bool(slots.prep and not slots.obj2)
    oblique = Role("R2", slots.prep)
    subj, obj = (R1, R2) if passive else (R0, R1)
    if not core:
        wh = Role(slots.wh, slots.prep if stranded else "")
    elif slots.wh == "who" and slots.plain_aux in HAVE and slots.subj == "something" and not passive:
        wh, subj = R0, R1  # "Who had something done?"
    elif not slots.subj and not (passive and stranded):
        wh = subj
    elif not (passive or slots.obj or stranded):
        wh = R1
    else:
        wh = oblique

    obj2: Role | None = oblique
    if passive and slots.prep == "by" and slots.obj2 in PLACEHOLDERS:
        obj2 = R0
    elif not slots.obj2 or (core and slots.obj2 in GAPPED):
        obj2 = None
    elif core and slots.obj2 == "somewhere":
        obj2 = Role("where", slots.prep)
    has_obj = slots.obj and not (core and passive and wh == oblique)
    return Roles(wh, subj if slots.subj else None, obj if has_obj else None, obj2)


def labels(slots: Slots) -> list[Label]:
    """The first is that of the role that is asked for."""
    found = roles(slots)
    asked = {"who": "someone", "what": "something"}.get(slots.wh, "")
    if found.wh.name == "R2" and slots.obj2 in GAPPED:
        asked = f"{slots.obj2} something"
    values = (asked, slots.subj, slots.obj, slots.obj2)
    return [Label(role, value) for role, value in zip(found, values, strict=True) if role]


def abstract(slots: Slots) -> AbstractQuestion:
    wh, *others = roles(slots)
    subj, obj, obj2 = (role and without_preposition(role) for role in others)
    return AbstractQuestion(Roles(without_preposition(wh), subj, obj, obj2), slots.is_passive)


def without_preposition(role: Role) -> Role:
    """Keeps only whether there is one."""
    return Role(role.name, "p" if role.prep else "")
