/* Dealing whole agents out among roles, within the least and the most for each. */

#include "options.h"

typedef struct {
    int roles, least[FIRETEAM_MAX_ROLES], most[FIRETEAM_MAX_ROLES];
} fireteam__limits;

static inline int fireteam__sum(const int *counts, int roles) {
    int sum = 0;
    for (int role = 0; role < roles; role++) sum += counts[role];
    return sum;
}

static inline bool fireteam__set_limits(fireteam__limits *limits,
                                        const fireteam_learner_options *options,
                                        fireteam_error *error) {
    limits->roles = fireteam__count(options->roles);
    for (int role = 0; role < limits->roles; role++) {
        int least = limits->least[role] = options->least ? options->least[role] : 0;
        int most = limits->most[role] =
            options->most ? options->most[role] : FIRETEAM_MAX_TEAM_SIZE;
        if (least < 0 || most < 0 || most > FIRETEAM_MAX_TEAM_SIZE)
            return fireteam__fail(error, "the limits of '%s' should be from 0 to 10,000",
                                  options->roles[role]);
        if (least > most)
            return fireteam__fail(error, "least: '%s' needs %d, but its most is %d",
                                  options->roles[role], least, most);
    }
    return true;
}

static inline bool fireteam__check_room(const fireteam__limits *limits, int agents,
                                        fireteam_error *error) {
    int room = fireteam__sum(limits->most, limits->roles);
    if (agents < 0 || agents > FIRETEAM_MAX_TEAM_SIZE)
        return fireteam__fail(error, "agents: should be a whole number from 0 to 10,000, not %d",
                              agents);
    return agents <= room ||
           fireteam__fail(error, "most: the roles have room for %d, not %d", room, agents);
}

/* Rounds by largest remainder. Of equal remainders, the later role's wins. */
static inline void fireteam__whole_agents(const double *shares, int roles, int agents,
                                          int *counts) {
    double total = 0, remainders[FIRETEAM_MAX_ROLES];
    for (int role = 0; role < roles; role++) total += shares[role];
    for (int role = 0; role < roles; role++) {
        double exact = shares[role] * agents / total;
        counts[role] = (int)(exact + 1e-9);
        remainders[role] = round((exact - counts[role]) * 1e9);
    }
    for (int spare = agents - fireteam__sum(counts, roles); spare > 0; spare--) {
        int best = 0;
        for (int role = 1; role < roles; role++)
            if (remainders[role] >= remainders[best]) best = role;
        counts[best]++;
        remainders[best] = -DBL_MAX;
    }
}

/* The counts within the limits that are nearest to the shares. Too few agents for every least are
 * shared out in proportion to those. */
static inline void fireteam__deal(const fireteam__limits *limits, const double *shares, int agents,
                                  int *counts) {
    int roles = limits->roles, spare;
    if (agents < fireteam__sum(limits->least, roles)) {
        double needs[FIRETEAM_MAX_ROLES] = {0};
        for (int role = 0; role < roles; role++) needs[role] = limits->least[role];
        fireteam__whole_agents(needs, roles, agents, counts);
        return;
    }
    fireteam__whole_agents(shares, roles, agents, counts);
    for (int role = 0; role < roles; role++) {
        if (counts[role] < limits->least[role]) counts[role] = limits->least[role];
        if (counts[role] > limits->most[role]) counts[role] = limits->most[role];
    }
    while ((spare = agents - fireteam__sum(counts, roles)) != 0) {
        int step = spare > 0 ? 1 : -1, best = 0;
        double greatest = -DBL_MAX;
        for (int role = 0; role < roles; role++) {
            double want = round(step * (shares[role] * agents - counts[role]) * 1e9);
            if (counts[role] == (spare > 0 ? limits->most : limits->least)[role] ||
                want <= greatest)
                continue;
            best = role;
            greatest = want;
        }
        counts[best] += step;
    }
}

/* The limits, rounded outward, if the agents are dealt out as fewer units. */
static inline fireteam__limits fireteam__in_units(fireteam__limits limits, int agents, int units) {
    for (int role = 0; agents > units && role < limits.roles; role++) {
        limits.least[role] = limits.least[role] * units / agents;
        limits.most[role] = (limits.most[role] * units + agents - 1) / agents;
    }
    return limits;
}
