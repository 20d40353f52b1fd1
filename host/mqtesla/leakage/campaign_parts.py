"""What the campaign tests, and with how many traces."""

from dataclasses import dataclass, replace

from mqtesla.config import Config
from mqtesla.leakage.engine.image import Case
from mqtesla.schemes.sets import find_set

QTESLA_SETS = ("I-pow2", "p-I")
STAGES = (  # of each qTESLA set: an order and a scope, with the slowest last
    (1, "gadgets"),
    (1, "sign"),
    (1, "storage"),
    (1, "bivariate"),
    (2, "gadgets"),
    (2, "bivariate"),
    (3, "gadgets"),
    (2, "storage"),
    (3, "storage"),
    (2, "sign"),
    (3, "sign"),
    (1, "keygen"),
    (1, "yield"),
    (2, "keygen"),
    (3, "keygen"),
)
WHOLE_CALL_ORDERS = {"I-pow2": 3}  # the highest at which a whole public call is traced, if above 1
SHORT_TRACES = 1_000_000  # at order 1, for a case of under SHORT_INSTRUCTIONS
SHORT_INSTRUCTIONS = 10_000
GADGET_TRACES = 100_000
MUST_LEAK_TRACES = 10_000  # for the bivariate test at order 1
LONG_TRACES = 2_000  # for all but gadgets, and above order 1 for one of over LONG_INSTRUCTIONS
LONG_INSTRUCTIONS = 100_000
LONGEST_TRACES = 1_000  # for the lean signer, and for long cases of ML-DSA


@dataclass(frozen=True)
class Part:
    set: str
    order: int
    scope: str
    plan: str | None = None

    def config(self, template: Config) -> Config:
        return replace(template, set=self.set, order=self.order, plan=self.plan or template.plan)

    def words(self, template: Config) -> list[str]:
        """Of its title, and of its files' names."""
        plan = self.plan or self.config(template).plan
        return list(filter(None, (self.set, plan, f"order {self.order}", self.scope)))

    @property
    def takes_whole_calls(self) -> bool:
        return self.order <= WHOLE_CALL_ORDERS.get(self.set, 1)

    def has(self, case: Case) -> bool:
        return self.takes_whole_calls or not case.is_whole_call

    def traces(self, instructions: int) -> int:
        if self.scope == "bivariate":
            return GADGET_TRACES if self.order > 1 else MUST_LEAK_TRACES
        if self.order == 1 and instructions < SHORT_INSTRUCTIONS:
            return SHORT_TRACES
        if self.scope == "gadgets" and (self.order == 1 or instructions <= LONG_INSTRUCTIONS):
            return GADGET_TRACES
        return LONG_TRACES


@dataclass(frozen=True)
class MldsaPart(Part):
    """ML-DSA has no kernel of its own, so the long runs on those are left to qTESLA's parts."""

    only: str | None = None  # one case of the scope

    def has(self, case: Case) -> bool:
        return self.only in (None, case.name)

    def traces(self, instructions: int) -> int:
        if self.order == 1 and instructions < 12_000:
            return GADGET_TRACES
        if instructions < LONG_INSTRUCTIONS:
            return 10_000
        return LONG_TRACES if instructions < 1_000_000 else LONGEST_TRACES


@dataclass(frozen=True)
class LeanPart(Part):
    """mqt_sign_lean and its attempt, in place of the usual signer's."""

    def config(self, template: Config) -> Config:
        cflags = f"{template.cflags} -DTRACE_LEAN".strip()
        return replace(template, set=self.set, order=self.order, cflags=cflags)

    def traces(self, instructions: int) -> int:
        return LONGEST_TRACES


LEAN_PARTS = (LeanPart("p-III", 1, "sign", plan="lean"),)
# 87 has the high bits of 65 and the secrets of 44, on more polynomials.
MLDSA_PARTS = (
    MldsaPart("ML-DSA-44", 1, "gadgets"),
    MldsaPart("ML-DSA-65", 1, "gadgets"),
    MldsaPart("ML-DSA-87", 1, "gadgets"),
    MldsaPart("ML-DSA-44", 1, "sign"),
    MldsaPart("ML-DSA-44", 1, "keygen"),
    MldsaPart("ML-DSA-44", 1, "storage"),
    MldsaPart("ML-DSA-65", 1, "sign"),
    MldsaPart("ML-DSA-65", 1, "keygen", only="Keygen"),
    MldsaPart("ML-DSA-44", 1, "sign", plan="lean", only="SignDirect"),
    MldsaPart("ML-DSA-44", 2, "gadgets"),
    MldsaPart("ML-DSA-87", 1, "sign", only="SignStandard"),
    MldsaPart("ML-DSA-87", 1, "keygen", only="Keygen"),
    MldsaPart("ML-DSA-44", 1, "yield"),
    MldsaPart("ML-DSA-44", 2, "sign", only="SignDirect"),
)


def chosen(only_set: str | None) -> list[Part]:
    """All parts, or those of one set. Any qTESLA set may be named."""
    if only_set is None:
        return [*_qtesla_parts(QTESLA_SETS), *LEAN_PARTS, *MLDSA_PARTS]
    name = find_set(only_set).name
    parts = [part for part in MLDSA_PARTS if part.set == name] or _qtesla_parts((name,))
    return [*parts, *(part for part in LEAN_PARTS if part.set == name)]


def _qtesla_parts(names: tuple[str, ...]) -> list[Part]:
    """Yielding is the same in every set, so the quickest stands for p-I."""
    parts = [Part(name, order, scope) for order, scope in STAGES for name in names]
    parts = [part for part in parts if part.scope != "keygen" or part.takes_whole_calls]
    return [part for part in parts if (part.set, part.scope) != ("p-I", "yield")]
