/* The terms by which the learner describes a split, and the best split under their weights.
 *
 * Each role has three measures: its share, a curve that peaks where it has half the team, and
 * whether it is empty. Three more terms serve the whole split: a constant, how mixed it is, and how
 * many roles it fills. Each term is multiplied by the prior deviation of its weight. */

#include "roles.h"

enum { FIRETEAM__LEVEL, FIRETEAM__MIXING, FIRETEAM__FILLING, FIRETEAM__FIRST_OF_ROLES };

#define FIRETEAM__MAX_TERMS (FIRETEAM__FIRST_OF_ROLES + 3 * FIRETEAM_MAX_ROLES)
/* A larger team is dealt out in this many equal parts. */
#define FIRETEAM__MOST_UNITS 32

static const double fireteam__level_scale = 0.32, fireteam__share_scale = 2.24,
                    fireteam__curve_scale = 0.25, fireteam__empty_scale = 0.28,
                    fireteam__filling_scale = 0.25;

/* What one role with this share adds: to its own three terms, to mixing and to filling. */
typedef struct {
    double share, curve, empty, mixing, filling;
} fireteam__part;

static inline fireteam__part fireteam__part_of(double share, int roles) {
    double even = 1.0 / roles, curve = share * (1 - share) - even * (1 - even);
    double empty = share > 0 ? 0 : -even;
    fireteam__part part = {fireteam__share_scale * even * (share - even),
                           fireteam__curve_scale * curve, fireteam__empty_scale * empty, curve,
                           fireteam__filling_scale * empty};
    return part;
}

static inline void fireteam__terms_of(const double *shares, int roles, double *terms) {
    terms[FIRETEAM__LEVEL] = fireteam__level_scale;
    terms[FIRETEAM__MIXING] = terms[FIRETEAM__FILLING] = 0;
    for (int role = 0; role < roles; role++) {
        fireteam__part part = fireteam__part_of(shares[role], roles);
        double *own = terms + FIRETEAM__FIRST_OF_ROLES + 3 * role;
        own[0] = part.share;
        own[1] = part.curve;
        own[2] = part.empty;
        terms[FIRETEAM__MIXING] += part.mixing;
        terms[FIRETEAM__FILLING] += part.filling;
    }
}

static inline double fireteam__dot(const double *left, const double *right, int size) {
    double sum = 0;
    for (int at = 0; at < size; at++) sum += left[at] * right[at];
    return sum;
}

/* Weights under which `first` is the best split, and wins half its rounds. They must start as 0. */
static inline void fireteam__prior_of(const double *first, int roles, double curvature,
                                      double *weights) {
    double pull = 1.75 * curvature * sqrt((double)roles), terms[FIRETEAM__MAX_TERMS];
    weights[FIRETEAM__MIXING] = pull;
    weights[FIRETEAM__FILLING] = 0.8;
    for (int role = 0; role < roles; role++) {
        double *own = weights + FIRETEAM__FIRST_OF_ROLES + 3 * role;
        own[0] = 2 * pull * (first[role] - 1.0 / roles) * roles / fireteam__share_scale;
        own[2] = first[role] > 0 ? 0 : -0.2 / fireteam__empty_scale;
    }
    fireteam__terms_of(first, roles, terms);
    weights[FIRETEAM__LEVEL] =
        -fireteam__dot(weights, terms, FIRETEAM__FIRST_OF_ROLES + 3 * roles) /
        fireteam__level_scale;
}

/* The shares within the limits whose terms weigh most, by dynamic programming (Bellman, 1957). */
static inline void fireteam__best_shares(const double *weights, const fireteam__limits *team_limits,
                                         int agents, double *shares) {
    int units = agents < 1 ? 1 : agents > FIRETEAM__MOST_UNITS ? FIRETEAM__MOST_UNITS : agents;
    fireteam__limits limits = fireteam__in_units(*team_limits, agents, units);
    /* For each number of units: the best total of the roles so far, and what the last one gets. */
    double best[FIRETEAM__MOST_UNITS + 1], worths[FIRETEAM__MOST_UNITS + 1];
    int given[FIRETEAM_MAX_ROLES][FIRETEAM__MOST_UNITS + 1];
    for (int total = 0; total <= units; total++) best[total] = total ? -DBL_MAX : 0;
    for (int role = 0; role < limits.roles; role++) {
        const double *own = weights + FIRETEAM__FIRST_OF_ROLES + 3 * role;
        for (int count = 0; count <= units; count++) {
            fireteam__part part = fireteam__part_of((double)count / units, limits.roles);
            bool is_outside = count < limits.least[role] || count > limits.most[role];
            /* Later roles pay a little more for a unit, so that rounding never settles a tie. */
            worths[count] = own[0] * part.share + own[1] * part.curve + own[2] * part.empty +
                            weights[FIRETEAM__MIXING] * part.mixing +
                            weights[FIRETEAM__FILLING] * part.filling - 1e-9 * role * count -
                            (is_outside ? 1e9 : 0);
        }
        for (int total = units; total >= 0; total--) {
            best[total] += worths[0];
            given[role][total] = 0;
            for (int count = 1; count <= total; count++) {
                if (best[total - count] + worths[count] <= best[total]) continue;
                best[total] = best[total - count] + worths[count];
                given[role][total] = count;
            }
        }
    }
    for (int role = limits.roles - 1, left = units; role >= 0; role--) {
        shares[role] = (double)given[role][left] / units;
        left -= given[role][left];
    }
}
