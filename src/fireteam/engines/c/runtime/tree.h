/* A tree as an array of nodes in prefix order, and what each node means. */

#include "numbers.h"

typedef enum {
    FIRETEAM__IF,
    FIRETEAM__NOT,
    FIRETEAM__AND,
    FIRETEAM__OR,
    FIRETEAM__GREATER,
    FIRETEAM__SMALLER,
    FIRETEAM__ADD,
    FIRETEAM__SUBTRACT,
    FIRETEAM__MULTIPLY,
    FIRETEAM__DIVIDE,
    FIRETEAM__MODULUS,
    FIRETEAM__POWER,
    FIRETEAM__ABS,
    FIRETEAM__MIN,
    FIRETEAM__MAX,
    FIRETEAM__ACT, /* From here on they are the game's own words and numbers, not operators. */
    FIRETEAM__CHOICE,
    FIRETEAM__SENSE,
    FIRETEAM__CONSTANT
} fireteam__operation;

typedef struct {
    fireteam__operation operation;
    int end;         /* Where its subtree ends, which is where its next sibling begins. */
    int index;       /* The position of an action, choice or sensor in the language. */
    double constant; /* A constant's value. */
    double fired;    /* How often this action has been chosen. Only the bridge counts. */
} fireteam__node;

typedef struct {
    fireteam__node *nodes;
    int count;
    char *class_name; /* It is NULL if the team has no classes. */
} fireteam__tree;

/* The value of a number, or of a condition as 1 or 0. */
static inline double fireteam__value(const fireteam__node *nodes, int at, const double *sensors) {
    const fireteam__node *node = &nodes[at];
    if (node->operation == FIRETEAM__CONSTANT) return node->constant;
    if (node->operation == FIRETEAM__SENSE) return fireteam__finite(sensors[node->index]);
    int second = nodes[at + 1].end;
    double left = fireteam__value(nodes, at + 1, sensors);
    double right = second < node->end ? fireteam__value(nodes, second, sensors) : 0;
    switch (node->operation) {
    case FIRETEAM__NOT: return left == 0;
    case FIRETEAM__AND: return left != 0 && right != 0;
    case FIRETEAM__OR: return left != 0 || right != 0;
    case FIRETEAM__GREATER: return left > right;
    case FIRETEAM__SMALLER: return left < right;
    case FIRETEAM__ADD: return fireteam__finite(left + right);
    case FIRETEAM__SUBTRACT: return fireteam__finite(left - right);
    case FIRETEAM__MULTIPLY: return fireteam__finite(left * right);
    case FIRETEAM__DIVIDE: return right == 0 ? 1 : fireteam__finite(left / right);
    case FIRETEAM__MODULUS: return right == 0 ? 1 : fmod(left, right);
    case FIRETEAM__POWER: return fireteam__finite(pow(fabs(left), right));
    case FIRETEAM__ABS: return fabs(left);
    case FIRETEAM__MIN: return right < left ? right : left;
    case FIRETEAM__MAX: return right > left ? right : left;
    default: return 0; /* The loader admits no other node here. */
    }
}

/* Follows the `if`s from the root, and gives the position of the action that they lead to. */
static inline int fireteam__find_action(const fireteam__node *nodes, const double *sensors) {
    int at = 0;
    while (nodes[at].operation == FIRETEAM__IF) {
        int then = nodes[at + 1].end;
        at = fireteam__value(nodes, at + 1, sensors) != 0 ? then : nodes[then].end;
    }
    return at;
}
