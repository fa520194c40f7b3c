"""One header for C99 and C++."""

from string import Template

from fireteam.exports._code import (
    NOTICE,
    Dialect,
    braced_statements,
    calls_of,
    choices_of,
    functions_of,
    most_arguments,
    nodes_of,
    numbers_of,
    operations_in,
    unreserved,
)
from fireteam.trees import Team, Tree
from fireteam.trees._nodes import NUMBER, Node, Operation
from fireteam.trees._parts import Part

# These are the keywords of C and C++ that Python lacks, and common headers' lower-case macros.
_RESERVED = """
alignas alignof and_eq asm auto bitand bitor bool case catch char char16_t char32_t char8_t
co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit
decltype default delete do double dynamic_cast enum errno explicit export extern false far float
friend goto i386 imaginary inline int interface linux long math_errhandling mutable namespace near
new noexcept noreturn not_eq nullptr operator or_eq private protected public register
reinterpret_cast requires restrict short signed sizeof small static static_assert static_cast
stderr stdin stdout struct switch template this thread_local throw true typedef typeid typename
typeof typeof_unqual union unix unsigned using virtual void volatile wchar_t xor xor_eq
"""
_HEADERS = ("assert", "float", "math", "stdbool", "stdint", "stdlib", "string")
_FINITE = """\
/* As in fireteam, NaN counts as 0, and an infinity as the largest number. This reads the bits,
 * since -ffast-math lets a compiler assume that neither occurs. */
static inline double ${name}_finite(double x) {
    volatile double copy = x;
    double kept = copy;
    uint64_t bits;
    memcpy(&bits, &kept, sizeof bits);
    if ((bits >> 52 & 0x7FF) != 0x7FF) return x;
    return bits << 12 ? 0.0 : bits >> 63 ? -DBL_MAX : DBL_MAX;
}"""
_PAIR = "double a, double b"
# Each helper function has its parameters and the expression that it returns.
_HELPERS = {
    Operation.DIVIDE: (_PAIR, "b > 0.0 || b < 0.0 ? ${name}_finite(a / b) : 1.0"),
    Operation.MODULUS: (_PAIR, "b > 0.0 || b < 0.0 ? fmod(a, b) : 1.0"),
    Operation.POWER: (_PAIR, "${name}_finite(pow(fabs(a), b))"),
    Operation.ABS: ("double a", "fabs(a)"),
    Operation.MIN: (_PAIR, "b < a ? b : a"),
    Operation.MAX: (_PAIR, "b > a ? b : a"),
}


def write(team: Team, name: str) -> str:
    header, guard = _Header(team, name), f"FIRETEAM_{name.upper()}_H"
    parts = [
        f"/* {NOTICE} */\n#ifndef {guard}\n#define {guard}",
        "\n".join(f"#include <{each}.h>" for each in _HEADERS),
        *header.types(),
        *(Template(text).substitute(name=name) for text in _helpers(team)),
        *(header.function(title, tree) for title, tree in functions_of(team).items()),
        header.entry(),
        "#endif",
    ]
    return "\n\n".join(parts) + "\n"


def _helpers(team: Team) -> list[str]:
    used = operations_in(team)
    return [_FINITE] + [
        f"static inline double ${{name}}_{operation.name.lower()}({parameters}) {{\n"
        f"    return {result};\n}}"
        for operation, (parameters, result) in _HELPERS.items()
        if operation in used
    ]


def _field(sensor: Node) -> str:
    return unreserved(sensor.name, _RESERVED.split())


class _Header:
    """The parts of the header that depend on the team's language."""

    def __init__(self, team: Team, name: str) -> None:
        self._team, self._name = team, name
        self._sensors = nodes_of(team.language, Operation.SENSE)
        # An action's arguments come back in arrays, which a language without any does not have.
        sizes = zip(("choices", "numbers"), most_arguments(team.language), strict=True)
        self._outputs = {output: size for output, size in sizes if size}
        kinds = {"choices": f"{name}_choice", "numbers": "double"}
        self._parameters = "".join(f", {kinds[output]} *{output}" for output in self._outputs)
        self._dialect = Dialect(
            lambda node: f"s->{_field(node)}", logic=("!", "&&", "||"), helper=f"{name}_{{}}".format
        )

    def types(self) -> list[str]:
        fields = [
            f"    {'double' if node.type == NUMBER else 'bool'} {_field(node)};\n"
            for node in self._sensors
        ]
        types = [f"typedef struct {{\n{''.join(fields)}}} {self._name}_sensors;"]
        for operation, kind in [(Operation.ACT, "action"), (Operation.CHOICE, "choice")]:
            if nodes := nodes_of(self._team.language, operation):
                members = ",\n".join(f"    {self._constant(node)}" for node in nodes)
                types.append(f"typedef enum {{\n{members}\n}} {self._name}_{kind};")
        return types + [
            f"#define {self._room(each)} {size}" for each, size in self._outputs.items()
        ]

    def function(self, title: str, tree: Tree) -> str:
        operations = {node.operation for node in tree.nodes}
        is_used = {
            "s": Operation.SENSE in operations,
            "choices": Operation.CHOICE in operations,
            "numbers": any(
                n.operation is Operation.ACT and NUMBER in n.arguments for n in tree.nodes
            ),
        }
        lines = [f"(void){each};" for each in ("s", *self._outputs) if not is_used[each]]
        lines += braced_statements(tree, self._dialect, self._returning)
        return self._defined(f"{title}(const {self._name}_sensors *s{self._parameters})", lines)

    def entry(self) -> str:
        name, outputs = self._name, "".join(f", {each}" for each in self._outputs)
        lines = [
            f"s.{_field(node)} = {name}_finite(s.{_field(node)});"
            for node in self._sensors
            if node.type == NUMBER
        ]
        calls = [f"return {name}_{title}(&s{outputs});" for title in calls_of(self._team)]
        if len(calls) == 1:
            lines += ["(void)agent;", *calls]
        else:
            lines += [f"if (agent == {number}) {call}" for number, call in enumerate(calls, 1)]
            # The assertion says why, and `abort` also stops a build that has none.
            lines += [f'assert(0 && "agents are 1 to {len(calls)}");', "abort();"]
        about = ["The action of an agent, counting from 1."]
        about += [f"`{each}` needs {self._room(each)} places." for each in self._outputs]
        signature = f"decide(int agent, {name}_sensors s{self._parameters})"
        return f"/* {' '.join(about)} */\n{self._defined(signature, lines)}"

    def _returning(self, action: Part) -> list[str]:
        choices = map(self._constant, choices_of(action))
        numbers = map(self._dialect.expression, numbers_of(action))
        return [
            *(f"choices[{place}] = {text};" for place, text in enumerate(choices)),
            *(f"numbers[{place}] = {text};" for place, text in enumerate(numbers)),
            f"return {self._constant(action.node)};",
        ]

    def _room(self, output: str) -> str:
        return f"{self._name}_max_{output}".upper()

    def _defined(self, signature: str, lines: list[str]) -> str:
        body = "".join(f"    {line}\n" for line in lines)
        return f"static inline {self._name}_action {self._name}_{signature} {{\n{body}}}"

    def _constant(self, node: Node) -> str:
        kind = "action" if node.operation is Operation.ACT else "choice"
        return f"{self._name}_{kind}_{node.name}".upper()
