/* What a learner is told about a game, and its settings. */

#include "support.h"

#define FIRETEAM_MAX_ROLES 12
#define FIRETEAM_MAX_NAMES 64
#define FIRETEAM_MAX_TEAM_SIZE 10000

/* Begin from fireteam_learner_defaults(). Each list of names ends with NULL. */
typedef struct {
    const char *const *roles; /* What an agent can be told to be. */
    int team_size;
    uint64_t seed;

    /* A game of plain rounds needs none of these. */
    const char *const *states;      /* The situations that may want different splits. */
    const char *const *good_events; /* The events that are good for our team. */
    const char *const *bad_events;
    const char *const *scoring; /* The events that score a point, for us or for them. */
    double order_delay;         /* How many seconds a split takes to reach the agents. */

    /* Each is NULL, or has a number for every role. */
    const double *first_split; /* The agents, or any weights, in the first round. */
    const int *least, *most;   /* For a role with no most, give FIRETEAM_MAX_TEAM_SIZE. */

    double target_share; /* The share of the points to aim for, or NAN for all that it can get. */
    double memory, credit, exploration, variety, curvature, sign_weight;
} fireteam_learner_options;

/* Each setting's name, place, default and range. A default below the range stands for NaN. */
#define FIRETEAM__SETTING(name) #name, offsetof(fireteam_learner_options, name)
static const struct fireteam__setting {
    const char *name;
    size_t offset;
    double usual, low, high;
} fireteam__settings[] = {
    {FIRETEAM__SETTING(memory), 500, 2, 1e9},
    {FIRETEAM__SETTING(credit), 0.94, 0, 0.99},
    {FIRETEAM__SETTING(exploration), 1.41, 0, 100},
    {FIRETEAM__SETTING(variety), 0.35, 0.01, 100},
    {FIRETEAM__SETTING(curvature), 0.1, 0.01, 100},
    {FIRETEAM__SETTING(sign_weight), 0.43, 0, 100},
    {FIRETEAM__SETTING(target_share), -1, 0, 1},
    {NULL, 0, 0, 0, 0},
};

static inline double *fireteam__setting_in(fireteam_learner_options *options,
                                           const struct fireteam__setting *setting) {
    return (double *)(void *)((char *)options + setting->offset);
}

/* The default settings, for a game of plain rounds. Set at least `roles` and `team_size`. */
static inline fireteam_learner_options fireteam_learner_defaults(void) {
    fireteam_learner_options options;
    memset(&options, 0, sizeof options);
    for (const struct fireteam__setting *each = fireteam__settings; each->name; each++)
        *fireteam__setting_in(&options, each) =
            each->usual < each->low ? fireteam__nan() : each->usual;
    return options;
}

/* The options, with the states and events of plain rounds where those were left out. They
 * come by pointer, since gcc 12 may otherwise drop the caller's lists as unused. */
static inline fireteam_learner_options fireteam__completed(const fireteam_learner_options *given) {
    fireteam_learner_options options = *given;
    static const char *const state[] = {"round", NULL}, *const win[] = {"win", NULL},
                             *const loss[] = {"loss", NULL}, *const both[] = {"win", "loss", NULL};
    if (!options.states) options.states = state;
    if (!options.good_events && !options.bad_events && !options.scoring) {
        options.good_events = win;
        options.bad_events = loss;
        options.scoring = both;
    }
    return options;
}

/* Checks that two lists, taken together, have from 1 to `most` different names. */
static inline bool fireteam__check_names(const char *what, const char *const *names,
                                         const char *const *more, int most, fireteam_error *error) {
    int first = fireteam__count(names), count = first + fireteam__count(more);
    if (count < 1 || count > most)
        return fireteam__fail(error, "%s: there should be from 1 to %d, not %d", what, most, count);
    for (int at = 0; at < count; at++) {
        const char *const *rest = at < first ? names + at : more + (at - first);
        if (!**rest) return fireteam__fail(error, "%s: should be a list of names", what);
        if (fireteam__find(rest + 1, *rest) >= 0 ||
            (at < first && fireteam__find(more, *rest) >= 0))
            return fireteam__fail(error, "%s: '%s' is there twice", what, *rest);
    }
    return true;
}

static inline bool fireteam__check_options(fireteam_learner_options options,
                                           fireteam_error *error) {
    if (!fireteam__check_names("roles", options.roles, NULL, FIRETEAM_MAX_ROLES, error) ||
        !fireteam__check_names("states", options.states, NULL, FIRETEAM_MAX_NAMES, error) ||
        !fireteam__check_names("events", options.good_events, options.bad_events,
                               FIRETEAM_MAX_NAMES, error) ||
        !fireteam__check_names("scoring", options.scoring, NULL, FIRETEAM_MAX_NAMES, error))
        return false;
    for (const char *const *event = options.scoring; *event; event++)
        if (fireteam__find(options.good_events, *event) < 0 &&
            fireteam__find(options.bad_events, *event) < 0)
            return fireteam__fail(error, "unknown event '%s'", *event);
    if (!fireteam__is_within(options.order_delay, 0, DBL_MAX))
        return fireteam__fail(error, "order_delay: should be 0 or more seconds");
    for (const struct fireteam__setting *each = fireteam__settings; each->name; each++) {
        double value = *fireteam__setting_in(&options, each);
        bool is_off = fireteam__is_nan(value) && each->usual < each->low;
        if (!is_off && !fireteam__is_within(value, each->low, each->high))
            return fireteam__fail(error, "%s: should be from %g to %g", each->name, each->low,
                                  each->high);
    }
    return true;
}

/* A copy of the list and of its names. */
static inline const char *const *fireteam__copy_names(const char *const *names) {
    char **copy = FIRETEAM__NEW(char *, fireteam__count(names));
    for (int at = 0; names && names[at]; at++)
        copy[at] = fireteam__copy(names[at], strlen(names[at]));
    return (const char *const *)copy;
}

static inline void fireteam__free_names(const char *const *names) {
    for (int at = 0; names[at]; at++) free((void *)names[at]);
    free((void *)names);
}
