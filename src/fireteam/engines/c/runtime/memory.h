/* What a team remembers of each agent's last decision. Trees read it as further sensors, which come
 * after the game's own: doing(a) for each action a, doing_for, and allies_doing(a) for each. */

#include "language.h"

typedef struct {
    int agent, action;
    double times;
} fireteam__last;

typedef struct {
    int sensors, actions; /* How many the language has. */
    double *readings;     /* Those of the present decision: the game's, and then the memory's. */
    int *doing;           /* For each action, how many agents last chose it. */
    fireteam__last *agents;
    int count, room;
} fireteam__memory;

static inline int fireteam__sensor_count(const fireteam_language *language) {
    return fireteam__count(language->conditions) + fireteam__count(language->numbers);
}

/* Writes the name of one of the memory's sensors, and gives its type, or NULL after the last. */
static inline const char *fireteam__memory_word(const fireteam_language *language, int index,
                                                char name[2 * FIRETEAM__MAX_WORD]) {
    int actions = fireteam__count(language->actions);
    char action[FIRETEAM__MAX_WORD];
    if (index > 2 * actions) return NULL;
    if (index == actions) {
        snprintf(name, 2 * FIRETEAM__MAX_WORD, "doing_for");
        return "number";
    }
    bool is_own = index < actions;
    fireteam__word(language->actions[is_own ? index : index - actions - 1], 0, action);
    snprintf(name, 2 * FIRETEAM__MAX_WORD, "%s(%s)", is_own ? "doing" : "allies_doing", action);
    return is_own ? "condition" : "number";
}

/* The position of one of the memory's sensors among all the readings, or -1. */
static inline int fireteam__find_memory(const fireteam_language *language, const char *name,
                                        const char *type) {
    char word[2 * FIRETEAM__MAX_WORD];
    const char *its_type;
    for (int index = 0; (its_type = fireteam__memory_word(language, index, word)); index++)
        if (strcmp(word, name) == 0 && strcmp(its_type, type) == 0)
            return fireteam__sensor_count(language) + index;
    return -1;
}

static inline fireteam__memory *fireteam__new_memory(const fireteam_language *language) {
    fireteam__memory *memory = FIRETEAM__NEW(fireteam__memory, 0);
    memory->sensors = fireteam__sensor_count(language);
    memory->actions = fireteam__count(language->actions);
    memory->readings = FIRETEAM__NEW(double, memory->sensors + 2 * memory->actions + 1);
    memory->doing = FIRETEAM__NEW(int, memory->actions);
    return memory;
}

static inline void fireteam__free_memory(fireteam__memory *memory) {
    if (!memory) return;
    free(memory->readings);
    free(memory->doing);
    free(memory->agents);
    free(memory);
}

/* An agent's last decision. One that is new gets a place, with no action. */
static inline fireteam__last *fireteam__last_of(fireteam__memory *memory, int agent) {
    for (int at = 0; at < memory->count; at++)
        if (memory->agents[at].agent == agent) return &memory->agents[at];
    if (memory->count == memory->room) {
        memory->room = 2 * memory->room + 16;
        size_t bytes = (size_t)memory->room * sizeof(fireteam__last);
        memory->agents = (fireteam__last *)fireteam__checked(realloc(memory->agents, bytes));
    }
    fireteam__last fresh = {agent, -1, 0};
    memory->agents[memory->count] = fresh;
    return &memory->agents[memory->count++];
}

/* The game's readings, followed by the memory's for the agent with this last decision. */
static inline const double *fireteam__recall(fireteam__memory *memory, const fireteam__last *last,
                                             const double *sensors) {
    double *added = memory->readings + memory->sensors;
    for (int at = 0; at < memory->sensors; at++) memory->readings[at] = sensors[at];
    for (int action = 0; action < memory->actions; action++) {
        added[action] = action == last->action;
        added[memory->actions + 1 + action] = memory->doing[action] - added[action];
    }
    added[memory->actions] = last->times;
    return memory->readings;
}

static inline void fireteam__remember(fireteam__memory *memory, fireteam__last *last, int action) {
    if (last->action >= 0) memory->doing[last->action]--;
    memory->doing[action]++;
    last->times = action == last->action ? last->times + 1 : 1;
    last->action = action;
}

static inline void fireteam__forget(fireteam__memory *memory, fireteam__last *last) {
    if (last->action >= 0) memory->doing[last->action]--;
    *last = memory->agents[--memory->count];
}
