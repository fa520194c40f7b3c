"""What trees are made of, and the nodes that every language shares."""

from dataclasses import dataclass
from enum import IntEnum, auto

ACTION = "action"
CONDITION = "condition"
NUMBER = "number"
ENVIRONMENT = "environment"


class Operation(IntEnum):
    """What a node does when its tree is run. The numbers never change, so arrays can hold them.

    `ACT` is any action of a language, `CHOICE` any named choice and `SENSE` any sensor.

    Example:
        >>> Operation.IF.value, Operation(8).name
        (0, 'GREATER')
    """

    IF = 0
    ACT = auto()
    CHOICE = auto()
    SENSE = auto()
    CONSTANT = auto()
    NOT = auto()
    AND = auto()
    OR = auto()
    GREATER = auto()
    SMALLER = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    MODULUS = auto()
    POWER = auto()
    ABS = auto()
    MIN = auto()
    MAX = auto()


@dataclass(frozen=True, slots=True)
class Node:
    """One word, operator or constant, with the type of its result and those of its arguments."""

    name: str
    operation: Operation
    type: str
    arguments: tuple[str, ...] = ()
    # This is a constant's value, or the position of a sensor, action or choice in its language.
    operand: float = 0.0
    # Whether this is a sensor whose reading comes from the squad's memory, and not from the game.
    is_memory: bool = False

    def __hash__(self) -> int:
        # A name all but identifies a node, and Python keeps the hash of a string.
        return hash(self.name)

    @property
    def node_set(self) -> str:
        """The nodes that this one may swap with. Sensed numbers are a set of their own."""
        sensed_number = self.operation is Operation.SENSE and self.type == NUMBER
        return ENVIRONMENT if sensed_number else self.type


def constant(value: float) -> Node:
    value = float(value) + 0.0  # Adding zero turns -0.0 into 0.0.
    return Node(repr(value).removesuffix(".0"), Operation.CONSTANT, NUMBER, operand=value)


def _shared(operation: Operation, result: str, *arguments: str) -> Node:
    return Node(operation.name.lower(), operation, result, arguments)


IF = _shared(Operation.IF, ACTION, CONDITION, ACTION, ACTION)
NOT = _shared(Operation.NOT, CONDITION, CONDITION)
AND = _shared(Operation.AND, CONDITION, CONDITION, CONDITION)
OR = _shared(Operation.OR, CONDITION, CONDITION, CONDITION)
GREATER = _shared(Operation.GREATER, CONDITION, NUMBER, NUMBER)
SMALLER = _shared(Operation.SMALLER, CONDITION, NUMBER, NUMBER)
ADD = _shared(Operation.ADD, NUMBER, NUMBER, NUMBER)
SUBTRACT = _shared(Operation.SUBTRACT, NUMBER, NUMBER, NUMBER)
MULTIPLY = _shared(Operation.MULTIPLY, NUMBER, NUMBER, NUMBER)
DIVIDE = _shared(Operation.DIVIDE, NUMBER, NUMBER, NUMBER)
MODULUS = _shared(Operation.MODULUS, NUMBER, NUMBER, NUMBER)
POWER = _shared(Operation.POWER, NUMBER, NUMBER, NUMBER)
ABS = _shared(Operation.ABS, NUMBER, NUMBER)
MIN = _shared(Operation.MIN, NUMBER, NUMBER, NUMBER)
MAX = _shared(Operation.MAX, NUMBER, NUMBER, NUMBER)

LOGIC = (IF, AND, OR, NOT)
ARITHMETIC = (GREATER, SMALLER, ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULUS, POWER)
FUNCTIONS = (ABS, MIN, MAX)
