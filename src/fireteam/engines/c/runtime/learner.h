/* A learner: it follows the game, and says how to split the team among roles. It begins in the
 * first state, at time 0. A call that fails changes nothing, and only making, saving and loading a
 * learner allocate memory. */

#include "beliefs.h"

typedef struct {
    fireteam_learner_options options; /* Its lists are the learner's own copies. */
    double first_split[FIRETEAM_MAX_ROLES];
    fireteam__limits limits;
    fireteam__beliefs beliefs;
    uint64_t decisions;
    int state;
    double since, shares[FIRETEAM_MAX_ROLES];
} fireteam_learner;

/* Frees a learner. It may be NULL. */
static inline void fireteam_learner_free(fireteam_learner *learner) {
    if (!learner) return;
    fireteam__free_names(learner->options.roles);
    fireteam__free_names(learner->options.states);
    fireteam__free_names(learner->options.good_events);
    fireteam__free_names(learner->options.bad_events);
    fireteam__free_names(learner->options.scoring);
    free(learner->beliefs.regressions);
    free(learner);
}

/* Call this when agents join or leave. It fails if the roles' limits cannot be met. */
static inline bool fireteam_learner_set_team_size(fireteam_learner *learner, int agents,
                                                  fireteam_error *error) {
    int needed = fireteam__sum(learner->limits.least, learner->limits.roles);
    if (!fireteam__check_room(&learner->limits, agents, error)) return false;
    if (agents < needed)
        return fireteam__fail(error, "least: the roles need %d, and the team has %d", needed,
                              agents);
    learner->options.team_size = agents;
    return true;
}

static inline bool fireteam__set_first_split(fireteam_learner *learner, fireteam_error *error) {
    const double *given = learner->options.first_split;
    double total = 0;
    bool is_sound = true;
    for (int role = 0; role < learner->limits.roles; role++) {
        double weight = learner->first_split[role] = given ? given[role] : 1;
        total += weight;
        is_sound = is_sound && fireteam__is_within(weight, 0, FIRETEAM_MAX_TEAM_SIZE);
    }
    if (!is_sound || total <= 0)
        return fireteam__fail(
            error, "first_split: give each role from 0 to 10,000, and some to at least one");
    for (int role = 0; role < learner->limits.roles; role++)
        learner->beliefs.first_shares[role] = learner->first_split[role] / total;
    if (given) learner->options.first_split = learner->first_split;
    return true;
}

static inline void fireteam__choose(const fireteam_learner *learner, int state, uint64_t decision,
                                    double *shares) {
    double weights[FIRETEAM__MAX_TERMS];
    if (learner->beliefs.has_stated_best) {
        memcpy(shares, learner->beliefs.stated_best[state], sizeof learner->shares);
    } else if (learner->beliefs.judged > 0) {
        fireteam__weigh(&learner->beliefs, &learner->options, state, decision, weights);
        fireteam__best_shares(weights, &learner->limits, learner->options.team_size, shares);
    } else {
        memcpy(shares, learner->beliefs.first_shares, sizeof learner->beliefs.first_shares);
    }
}

static inline void fireteam__enter(fireteam_learner *learner, int state, double time) {
    learner->state = state;
    learner->since = time;
    learner->beliefs.has_stated_best = false;
    fireteam__choose(learner, state, ++learner->decisions, learner->shares);
}

/* Makes a learner, or gives NULL. It keeps no pointer from the options. */
static inline fireteam_learner *fireteam_learner_new(const fireteam_learner_options *given,
                                                     fireteam_error *error) {
    fireteam_learner_options options = fireteam__completed(given);
    if (!fireteam__check_options(options, error)) return NULL;
    fireteam_learner *learner = FIRETEAM__NEW(fireteam_learner, 0);
    learner->options = options;
    learner->options.roles = fireteam__copy_names(options.roles);
    learner->options.states = fireteam__copy_names(options.states);
    learner->options.good_events = fireteam__copy_names(options.good_events);
    learner->options.bad_events = fireteam__copy_names(options.bad_events);
    learner->options.scoring = fireteam__copy_names(options.scoring);
    learner->options.least = learner->limits.least;
    learner->options.most = learner->limits.most;
    if (!fireteam__set_limits(&learner->limits, &options, error) ||
        !fireteam__set_first_split(learner, error) ||
        !fireteam_learner_set_team_size(learner, options.team_size, error)) {
        fireteam_learner_free(learner);
        return NULL;
    }
    fireteam__begin_beliefs(&learner->beliefs, &options);
    fireteam__enter(learner, 0, 0);
    return learner;
}

/* Sets `*state` to the state of this name, unless the name is NULL. */
static inline bool fireteam__find_state(const fireteam_learner *learner, const char *name,
                                        int *state, fireteam_error *error) {
    if (name) *state = fireteam__find(learner->options.states, name);
    return *state >= 0 || fireteam__fail(error, "unknown state '%s'", name);
}

static inline bool fireteam__check_time(double time, double since, fireteam_error *error) {
    if (!fireteam__is_finite(time))
        return fireteam__fail(error, "time: should be a finite number of seconds");
    return time >= since ||
           fireteam__fail(error, "time ran backwards, from %g to %g; for a new match, call start",
                          since, time);
}

static inline void fireteam__end_visit(fireteam_learner *learner, fireteam__visit visit,
                                       double time) {
    int counts[FIRETEAM_MAX_ROLES];
    fireteam__deal(&learner->limits, learner->shares, learner->options.team_size, counts);
    fireteam__learn(&learner->beliefs, &learner->options, visit, counts);
    fireteam__enter(learner, visit.next_state, time);
}

/* Begins a new match with its own clock, and keeps what was learned. A NULL state is the first. */
static inline bool fireteam_learner_start(fireteam_learner *learner, const char *state, double time,
                                          fireteam_error *error) {
    int index = 0;
    if (!fireteam__find_state(learner, state, &index, error) ||
        !fireteam__check_time(time, time, error))
        return false;
    learner->beliefs.waiting_count = 0;
    learner->beliefs.owed = 0;
    fireteam__enter(learner, index, time);
    return true;
}

/* Learns from a round, and chooses the next split. The result is 1 for a win, 0 for a loss, or any
 * grade in between. `state` is that of the next round, or NULL if it stays the same. */
static inline bool fireteam_learner_end_round(fireteam_learner *learner, double result,
                                              const char *state, fireteam_error *error) {
    fireteam__visit visit = {learner->state, learner->state, result, true, true, true};
    if (!fireteam__find_state(learner, state, &visit.next_state, error)) return false;
    if (!fireteam__is_within(result, 0, 1))
        return fireteam__fail(error, "result: should be from 0 (a loss) to 1 (a win)");
    fireteam__end_visit(learner, visit, learner->since);
    return true;
}

/* Learns from an event, after which the game is in `state`, and chooses a new split. */
static inline bool fireteam_learner_tell(fireteam_learner *learner, const char *event,
                                         const char *state, double time, fireteam_error *error) {
    const fireteam_learner_options *options = &learner->options;
    bool is_good = fireteam__find(options->good_events, event) >= 0;
    if (!is_good && fireteam__find(options->bad_events, event) < 0)
        return fireteam__fail(error, "unknown event '%s'", event ? event : "");
    bool scores = fireteam__find(options->scoring, event) >= 0;
    bool took_effect = time - learner->since >= options->order_delay;
    fireteam__visit visit = {learner->state, learner->state, is_good ? 1.0 : 0.0,
                             scores,         false,          took_effect};
    if (!fireteam__find_state(learner, state, &visit.next_state, error) ||
        !fireteam__check_time(time, learner->since, error))
        return false;
    fireteam__end_visit(learner, visit, time);
    return true;
}

/* Nothing has happened for too long. This counts that against the split, and chooses again. */
static inline bool fireteam_learner_give_up(fireteam_learner *learner, double time,
                                            fireteam_error *error) {
    fireteam__visit visit = {learner->state, learner->state, fireteam__nan(), false, false, true};
    if (!fireteam__check_time(time, learner->since, error)) return false;
    learner->decisions += FIRETEAM__SPELL; /* This experiment is held no longer. */
    fireteam__end_visit(learner, visit, time);
    return true;
}

/* Sets `counts`, in the order of the roles, to how many of so many agents should take each now.
 * Give the team's size, or fewer if some are busy. */
static inline bool fireteam_learner_split(const fireteam_learner *learner, int agents, int *counts,
                                          fireteam_error *error) {
    if (!fireteam__check_room(&learner->limits, agents, error)) return false;
    fireteam__deal(&learner->limits, learner->shares, agents, counts);
    return true;
}

/* Sets `counts` to the best split that is known for a state, with no experimenting. A NULL state is
 * the present one. */
static inline bool fireteam_learner_best_split(const fireteam_learner *learner, const char *state,
                                               int *counts, fireteam_error *error) {
    int index = learner->state;
    double shares[FIRETEAM_MAX_ROLES];
    if (!fireteam__find_state(learner, state, &index, error)) return false;
    fireteam__choose(learner, index, 0, shares);
    fireteam__deal(&learner->limits, shares, learner->options.team_size, counts);
    return true;
}
