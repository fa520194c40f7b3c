/* A team: loading what `fireteam export --to json` writes, and asking it what to do. */

#include "json.h"
#include "memory.h"
#include "tree.h"

#define FIRETEAM_NO_ACTION (-1)
#define FIRETEAM_MAX_ARGUMENTS 8

typedef struct {
    int action; /* Its position in the language's actions, or FIRETEAM_NO_ACTION. */
    struct {
        int choice;    /* If this argument is a choice, its position among those of its kind. */
        double number; /* If it is a number, its value. */
    } arguments[FIRETEAM_MAX_ARGUMENTS];
} fireteam_decision;

typedef struct fireteam_team fireteam_team;

/* What hears of each decision, while the bridge traces a game. */
typedef struct {
    void (*note)(const fireteam_team *team, int agent, const fireteam__tree *tree, int action,
                 const double *sensors);
    void (*place)(const fireteam_team *team, int number, double x, double y, const char *kind);
    void (*mark)(const fireteam_team *team, const char *text, int left);
    double time;
} fireteam__listener;

struct fireteam_team {
    fireteam__tree *trees;
    int tree_count;
    int size; /* How many agents it has, or 0 if one tree serves any number. */
    fireteam__memory *memory; /* It is NULL if the trees have no words for memory. */
    /* Only the bridge sets these: to count actions, trace, and hear of an unknown agent. */
    bool counting;
    fireteam__listener *listener;
    void (*refuse)(int agent, int size, const char *class_name);
};

#define FIRETEAM__TEAM_FORMAT 1
#define FIRETEAM__MAX_TREE_DEPTH 90

/* Each operator's name, its type and its arguments' types, in the order of fireteam__operation. */
static const char *const fireteam__operators[][2] = {
    {"if(condition, action, action)", "action"},
    {"not(condition)", "condition"},
    {"and(condition, condition)", "condition"},
    {"or(condition, condition)", "condition"},
    {"greater(number, number)", "condition"},
    {"smaller(number, number)", "condition"},
    {"add(number, number)", "number"},
    {"subtract(number, number)", "number"},
    {"multiply(number, number)", "number"},
    {"divide(number, number)", "number"},
    {"modulus(number, number)", "number"},
    {"power(number, number)", "number"},
    {"abs(number)", "number"},
    {"min(number, number)", "number"},
    {"max(number, number)", "number"},
};

/* Makes `node` the word of this name and type. Gives its signature, or NULL if there is none.
 * The game's own words come first, since one of them may be called `min`. */
static inline const char *fireteam__look_up(const fireteam_language *language, bool has_memory,
                                            const char *name, const char *type,
                                            fireteam__node *node) {
    if (strcmp(type, "action") == 0) {
        node->operation = FIRETEAM__ACT;
        node->index = fireteam__find_signature(language->actions, name);
    } else if (strcmp(type, "condition") == 0) {
        node->operation = FIRETEAM__SENSE;
        node->index = fireteam__find(language->conditions, name);
    } else if (strcmp(type, "number") == 0) {
        node->operation = FIRETEAM__SENSE;
        node->index = fireteam__find(language->numbers, name);
        if (node->index >= 0) node->index += fireteam__count(language->conditions);
    } else {
        node->operation = FIRETEAM__CHOICE;
        node->index = fireteam__find_choice(language, type, name);
    }
    if (node->index < 0 && has_memory) node->index = fireteam__find_memory(language, name, type);
    if (node->index >= 0)
        return node->operation == FIRETEAM__ACT ? language->actions[node->index] : "";
    for (int operation = 0; operation < FIRETEAM__ACT; operation++) {
        const char *const *entry = fireteam__operators[operation];
        char word[FIRETEAM__MAX_WORD];
        if (strcmp(entry[1], type) != 0) continue;
        fireteam__word(entry[0], 0, word);
        node->operation = (fireteam__operation)operation;
        if (strcmp(word, name) == 0) return entry[0];
    }
    return NULL;
}

/* Adds one subtree of this type to the tree, from the entries at `*next`. */
static inline bool fireteam__read_subtree(const fireteam_language *language, bool has_memory,
                                          fireteam__tree *tree, const fireteam__json **next,
                                          const char *type, int depth, fireteam_error *error) {
    const fireteam__json *entry = *next;
    if (!entry) return fireteam__fail(error, "it ends where a word of type '%s' is due", type);
    if (depth > FIRETEAM__MAX_TREE_DEPTH)
        return fireteam__fail(error, "it is over the limit of %d levels deep",
                              FIRETEAM__MAX_TREE_DEPTH);
    *next = entry->next;
    fireteam__node *node = &tree->nodes[tree->count++];
    const char *signature = NULL;
    if (entry->kind == FIRETEAM__STRING) {
        signature = fireteam__look_up(language, has_memory, entry->text, type, node);
    } else if (entry->kind == FIRETEAM__NUMBER && strcmp(type, "number") == 0) {
        node->operation = FIRETEAM__CONSTANT;
        node->constant = entry->number;
        signature = "";
    }
    if (!signature)
        return fireteam__fail(error, "the game has no %s '%s'", type,
                              entry->text ? entry->text : "?");
    char argument[FIRETEAM__MAX_WORD];
    for (int index = 1; fireteam__word(signature, index, argument); index++) {
        if (index > FIRETEAM_MAX_ARGUMENTS)
            return fireteam__fail(error, "'%s' is over the limit of %d arguments", entry->text,
                                  FIRETEAM_MAX_ARGUMENTS);
        if (!fireteam__read_subtree(language, has_memory, tree, next, argument, depth + 1, error))
            return false;
    }
    node->end = tree->count;
    return true;
}

static inline bool fireteam__read_tree(const fireteam_language *language, bool has_memory,
                                       fireteam__tree *tree, const fireteam__json *entries,
                                       fireteam_error *error) {
    if (entries->kind != FIRETEAM__ARRAY) return fireteam__fail(error, "it should be a list");
    const fireteam__json *next = entries->first;
    tree->nodes = FIRETEAM__NEW(fireteam__node, entries->count);
    if (!fireteam__read_subtree(language, has_memory, tree, &next, "action", 1, error)) return false;
    return !next || fireteam__fail(error, "it goes on after its last action");
}

/* Frees a team. It may be NULL. */
static inline void fireteam_team_free(fireteam_team *team) {
    if (!team) return;
    for (int index = 0; index < team->tree_count; index++) {
        free(team->trees[index].nodes);
        free(team->trees[index].class_name);
    }
    fireteam__free_memory(team->memory);
    free(team->trees);
    free(team);
}

static inline fireteam_team *fireteam__read_team(const fireteam__json *file,
                                                 const fireteam_language *language, int size,
                                                 fireteam_error *error) {
    const fireteam__json *trees = fireteam__json_get(file, "trees", FIRETEAM__ARRAY);
    if (trees && !fireteam__json_check_format(file, FIRETEAM__TEAM_FORMAT, error)) return NULL;
    if (!trees || !trees->count || !fireteam__json_has_format(file)) {
        fireteam__fail(error, "this is not a team; write one with fireteam export --to json");
        return NULL;
    }
    if (size > 0 && trees->count != 1 && trees->count != size) {
        fireteam__fail(error,
                       "there are %d trees for a team of %d; give one for each agent, or "
                       "one for all",
                       trees->count, size);
        return NULL;
    }
    fireteam_team *team = FIRETEAM__NEW(fireteam_team, 0);
    team->trees = FIRETEAM__NEW(fireteam__tree, trees->count);
    team->size = trees->count > 1 ? trees->count : size > 1 ? size : 0;
    const fireteam__json *memory = fireteam__json_get(file, "memory", FIRETEAM__BOOLEAN);
    if (memory && memory->number > 0) team->memory = fireteam__new_memory(language);
    const fireteam__json *classes = fireteam__json_get(file, "classes", FIRETEAM__ARRAY);
    const fireteam__json *name = classes ? classes->first : NULL;
    for (const fireteam__json *entries = trees->first; entries; entries = entries->next) {
        fireteam__tree *tree = &team->trees[team->tree_count++];
        if (name && name->text) tree->class_name = fireteam__copy(name->text, strlen(name->text));
        if (name) name = name->next;
        if (fireteam__read_tree(language, team->memory != NULL, tree, entries, error)) continue;
        char place[32];
        snprintf(place, sizeof place, "tree %d", team->tree_count);
        fireteam__fail_at(error, place);
        fireteam_team_free(team);
        return NULL;
    }
    return team;
}

/* Reads a team from JSON. Gives NULL if that is damaged, or uses a word that the game lacks. */
static inline fireteam_team *
fireteam_team_parse(const char *text, const fireteam_language *language, fireteam_error *error) {
    fireteam__json *file = fireteam__json_parse(text, error);
    fireteam_team *team =
        file ? fireteam__read_team(file, language, language->team_size, error) : NULL;
    fireteam__json_free(file);
    return team;
}

/* Reads a team from a file, as fireteam_team_parse does from text. */
static inline fireteam_team *fireteam_team_load(const char *path, const fireteam_language *language,
                                                fireteam_error *error) {
    char *text = fireteam__read_file(path, error);
    fireteam_team *team = text ? fireteam_team_parse(text, language, error) : NULL;
    if (!team) fireteam__fail_at(error, path);
    free(text);
    return team;
}

/* Gives the game's time, in any unit, for the decisions that follow. Only a trace uses it. */
static inline void fireteam_set_time(const fireteam_team *team, double time) {
    if (team->listener) team->listener->time = time;
}

/* Says where an agent is, for a replay's map, on which y grows downwards. `kind` is NULL, or for
 * anything that is not one of the team, what it is, such as "enemy". */
static inline void fireteam_place(const fireteam_team *team, int number, double x, double y,
                                  const char *kind) {
    if (team->listener) team->listener->place(team, number, x, y, kind);
}

/* Notes an event, such as "The gate falls", for a replay's timeline. */
static inline void fireteam_mark(const fireteam_team *team, const char *text) {
    if (team->listener) team->listener->mark(team, text, 0);
}

/* The tree of a class or, with no class, of an agent. It is NULL if the team has no such tree. */
static inline const fireteam__tree *fireteam__tree_for(const fireteam_team *team, int agent,
                                                       const char *class_name) {
    const fireteam__tree *first = team->trees;
    if (agent < 1 || (!class_name && team->size > 0 && agent > team->size)) return NULL;
    if (!class_name) return team->tree_count > 1 ? first + agent - 1 : first;
    if (team->tree_count == 1 && !first->class_name) return first;
    for (const fireteam__tree *tree = first; tree < first + team->tree_count; tree++)
        if (tree->class_name && strcmp(tree->class_name, class_name) == 0) return tree;
    return NULL;
}

/* As fireteam_decide, by the tree of a class. The agent may then have any number from 1. */
static inline fireteam_decision fireteam_decide_as(const fireteam_team *team, int agent,
                                                   const double *sensors, const char *class_name) {
    fireteam_decision decision = {FIRETEAM_NO_ACTION, {{0, 0}}};
    const fireteam__tree *tree = fireteam__tree_for(team, agent, class_name);
    if (!tree) {
        if (team->refuse) team->refuse(agent, team->size, agent < 1 ? NULL : class_name);
        return decision;
    }
    fireteam__node *nodes = tree->nodes;
    fireteam__last *last = team->memory ? fireteam__last_of(team->memory, agent) : NULL;
    if (last) sensors = fireteam__recall(team->memory, last, sensors);
    fenv_t games_mode;
    bool is_switched = fireteam__flushes_to_zero() && fegetenv(&games_mode) == 0;
    if (is_switched) fesetenv(FE_DFL_ENV);
    int action = fireteam__find_action(nodes, sensors);
    if (last) fireteam__remember(team->memory, last, nodes[action].index);
    if (team->counting) nodes[action].fired++;
    if (team->listener) team->listener->note(team, agent, tree, action, sensors);
    decision.action = nodes[action].index;
    for (int at = action + 1, index = 0; at < nodes[action].end; at = nodes[at].end, index++) {
        if (nodes[at].operation == FIRETEAM__CHOICE)
            decision.arguments[index].choice = nodes[at].index;
        else decision.arguments[index].number = fireteam__value(nodes, at, sensors);
    }
    if (is_switched) fesetenv(&games_mode);
    return decision;
}

/* What an agent should do. `sensors` holds the language's conditions, as 1 or 0, and then its
 * numbers. Agents count from 1, and one that the team does not have gets FIRETEAM_NO_ACTION.
 * For a team with no words for memory, this allocates nothing, and outside the bridge it changes
 * nothing, so threads may share that team. */
static inline fireteam_decision fireteam_decide(const fireteam_team *team, int agent,
                                                const double *sensors) {
    return fireteam_decide_as(team, agent, sensors, NULL);
}

/* Forgets an agent that has died or left, so that allies_doing no longer counts it. */
static inline void fireteam_remove(const fireteam_team *team, int agent) {
    if (team->memory) fireteam__forget(team->memory, fireteam__last_of(team->memory, agent));
    if (team->listener && agent > 0) team->listener->mark(team, "", agent);
}

/* Forgets every agent, for a new game with the same team. */
static inline void fireteam_clear(const fireteam_team *team) {
    while (team->memory && team->memory->count)
        fireteam__forget(team->memory, team->memory->agents);
}
