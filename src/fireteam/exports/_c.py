"""One header for C99 and C++."""

from string import Template

from fireteam.exports._code import NOTICE, Dialect, nodes_of, operations_in, statements, unreserved
from fireteam.trees import Team, Tree
from fireteam.trees._nodes import NUMBER, Node, Operation
from fireteam.trees._printing import named_trees

# Keywords of either language that Python lacks, and lower-case macros of common headers.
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
_FINITE = """\
/* As in fireteam, NaN counts as 0, and an infinity as the largest number. */
static inline double ${name}_finite(double x) {
    return isnan(x) ? 0.0 : x > DBL_MAX ? DBL_MAX : x < -DBL_MAX ? -DBL_MAX : x;
}"""
_RESULTS = {
    Operation.DIVIDE: "b > 0.0 || b < 0.0 ? ${name}_finite(a / b) : 1.0",
    Operation.MODULUS: "b > 0.0 || b < 0.0 ? fmod(a, b) : 1.0",
    Operation.POWER: "${name}_finite(pow(fabs(a), b))",
}


def write(team: Team, name: str) -> str:
    header, guard = _Header(team, name), f"FIRETEAM_{name.upper()}_H"
    parts = [
        f"/* {NOTICE} */\n#ifndef {guard}\n#define {guard}",
        "#include <float.h>\n#include <math.h>\n#include <stdbool.h>",
        *header.types(),
        *(Template(text).substitute(name=name) for text in _helpers(team)),
        *(header.function(title, tree) for title, tree in named_trees(team.trees).items()),
        header.entry(),
        "#endif",
    ]
    return "\n\n".join(parts) + "\n"


def _helpers(team: Team) -> list[str]:
    used = operations_in(team)
    return [_FINITE] + [
        f"static inline double ${{name}}_{operation.name.lower()}(double a, double b) {{\n"
        f"    return {result};\n}}"
        for operation, result in _RESULTS.items()
        if operation in used
    ]


def _field(sensor: Node) -> str:
    return unreserved(sensor.name, _RESERVED.split())


class _Header:
    def __init__(self, team: Team, name: str) -> None:
        self._team, self._name = team, name
        self._sensors = nodes_of(team.language, Operation.SENSE)
        self._most_choices = max(
            len(action.arguments) for action in nodes_of(team.language, Operation.ACT)
        )
        self._choices = f", {name}_choice *choices" if self._most_choices else ""
        self._dialect = Dialect(
            lambda node: f"s->{_field(node)}", logic=("!", "&&", "||"), prefix=f"{name}_"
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
        if self._most_choices:
            types.append(f"#define {self._name.upper()}_MAX_CHOICES {self._most_choices}")
        return types

    def function(self, title: str, tree: Tree) -> str:
        operations = {node.operation for node in tree.nodes}
        lines = ["(void)s;"] * (Operation.SENSE not in operations)
        lines += ["(void)choices;"] * (bool(self._choices) and Operation.CHOICE not in operations)
        # Every branch returns, so there is no need for `else`.
        open_at: list[int] = []
        for indent, word, part in statements(tree):
            while open_at and indent <= open_at[-1]:
                open_at.pop()
                lines.append("    " * len(open_at) + "}")
            margin = "    " * len(open_at)
            if part and word != "return":
                lines.append(f"{margin}if ({self._dialect.expression(part)}) {{")
                open_at.append(indent)
            elif part:
                lines += [
                    f"{margin}choices[{place}] = {self._constant(choice.node)};"
                    for place, choice in enumerate(part.arguments)
                ]
                lines.append(f"{margin}return {self._constant(part.node)};")
        return self._defined(f"{title}(const {self._name}_sensors *s{self._choices})", lines)

    def entry(self) -> str:
        name, titles = self._name, list(named_trees(self._team.trees))
        lines = [
            f"s.{_field(node)} = {name}_finite(s.{_field(node)});"
            for node in self._sensors
            if node.type == NUMBER
        ]
        calls = [
            f"return {name}_{title}(&s{', choices' * bool(self._choices)});" for title in titles
        ]
        lines += [f"if (agent == {number}) {call}" for number, call in enumerate(calls[:-1], 1)]
        lines += ["(void)agent;"] * (len(calls) == 1) + calls[-1:]
        about = "The action of an agent, counting from 1."
        if self._choices:
            about += f" `choices` needs {name.upper()}_MAX_CHOICES places."
        signature = f"decide(int agent, {name}_sensors s{self._choices})"
        return f"/* {about} */\n{self._defined(signature, lines)}"

    def _defined(self, signature: str, lines: list[str]) -> str:
        body = "".join(f"    {line}\n" for line in lines)
        return f"static inline {self._name}_action {self._name}_{signature} {{\n{body}}}"

    def _constant(self, node: Node) -> str:
        kind = "action" if node.operation is Operation.ACT else "choice"
        return f"{self._name}_{kind}_{node.name}".upper()
