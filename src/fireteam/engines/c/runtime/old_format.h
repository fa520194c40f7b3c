/* Converting the beliefs of format 1, which were the sums of a regression with other terms: a
 * constant, the roles' shares, and their curves. This follows fireteam's own conversion. */

#include "beliefs.h"

#define FIRETEAM__MAX_OLD_TERMS (1 + 2 * FIRETEAM_MAX_ROLES)
#define FIRETEAM__MOST_OLD_SPLITS 300

/* Faded sums over the visits to one state. `chain` counts how they ended: in each state, in our
 * point, or in theirs. The others add up the products of their terms, their terms times their
 * credit, and the terms of those given up. */
typedef struct {
    double chain[FIRETEAM_MAX_NAMES + 2];
    double products[FIRETEAM__MAX_OLD_TERMS][FIRETEAM__MAX_OLD_TERMS];
    double credits[FIRETEAM__MAX_OLD_TERMS], stalls[FIRETEAM__MAX_OLD_TERMS];
} fireteam__old_sums;

/* Room for the work, which is too much for some stacks. */
typedef struct {
    fireteam__old_sums sums[FIRETEAM_MAX_NAMES];
    double matrix[FIRETEAM_MAX_NAMES][FIRETEAM_MAX_NAMES];
    double splits[FIRETEAM__MOST_OLD_SPLITS][FIRETEAM__MAX_OLD_TERMS]; /* These are old terms. */
    int split_count;
} fireteam__conversion;

/* Replaces the vector with the solution, and spoils the matrix. Sound sums give positive pivots. */
static inline bool fireteam__solve(double (*matrix)[FIRETEAM_MAX_NAMES], double *vector, int size) {
    for (int pivot = 0; pivot < size; pivot++) {
        if (matrix[pivot][pivot] < 1e-30) return false;
        for (int row = 0; row < size; row++) {
            double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int at = pivot; at < size; at++) matrix[row][at] -= factor * matrix[pivot][at];
            vector[row] -= factor * vector[pivot];
        }
    }
    for (int row = 0; row < size; row++) vector[row] /= matrix[row][row];
    return true;
}

/* Solves a regression on the summed products of some states, with this prior precision. */
static inline bool fireteam__solve_old(fireteam__conversion *work, int first, int last,
                                       const double *precision, double *vector, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            work->matrix[row][column] = row == column ? precision[row] : 0;
            for (int state = first; state <= last; state++)
                work->matrix[row][column] += work->sums[state].products[row][column];
        }
    return fireteam__solve(work->matrix, vector, size);
}

/* Lists the ways to deal `left` agents among the roles from `role` on, or fails if too many. */
static inline bool fireteam__list_splits(fireteam__conversion *work, double *terms, int roles,
                                         int role, int left, int agents) {
    if (role == roles) {
        if (work->split_count == FIRETEAM__MOST_OLD_SPLITS) return false;
        memcpy(work->splits[work->split_count++], terms, sizeof work->splits[0]);
        return true;
    }
    for (int count = left; count >= (role == roles - 1 ? left : 0); count--) {
        double share = terms[1 + role] = (double)count / agents;
        terms[1 + roles + role] = 2 * share * (1 - share);
        if (!fireteam__list_splits(work, terms, roles, role + 1, left - count, agents))
            return false;
    }
    return true;
}

/* The shares that the saved learner held to be best. It passed over those that stalled more. */
static inline const double *fireteam__old_best(const fireteam__conversion *work,
                                               const double *weights, const double *stalls,
                                               int size) {
    double safest = DBL_MAX, greatest = -DBL_MAX;
    const double *best = work->splits[0];
    for (int at = 0; at < work->split_count; at++)
        safest = fmin(safest, fireteam__dot(work->splits[at], stalls, size));
    for (int at = 0; at < work->split_count; at++) {
        double worth = fireteam__dot(work->splits[at], weights, size);
        if (worth <= greatest || fireteam__dot(work->splits[at], stalls, size) > safest + 0.15)
            continue;
        greatest = worth;
        best = work->splits[at];
    }
    return best + 1;
}

/* Has a state's new regression hold the saved weights, as firmly as their evidence warrants. */
static inline void fireteam__adopt(fireteam__beliefs *beliefs, const fireteam__conversion *work,
                                   int state, const double *saved, const double *stalls) {
    fireteam__regression *regression = &beliefs->regressions[state];
    int roles = beliefs->roles, size = 1 + 2 * roles;
    double visits = beliefs->visits[state], even = 1.0 / roles;
    double terms[FIRETEAM__MAX_TERMS], weights[FIRETEAM__MAX_TERMS] = {0};
    /* The old evidence was noisier, so an old visit counts as 0.3 of a new one. */
    double noise = 0.25 * work->split_count / (0.3 * fmin(visits, 1000));
    for (int at = 0; at < work->split_count; at++) {
        double stalled = fmin(fmax(fireteam__dot(work->splits[at], stalls, size), 0), 1);
        fireteam__terms_of(work->splits[at] + 1, roles, terms);
        fireteam__observe(regression, terms, 0, stalled, noise);
    }
    double level = beliefs->values[state] - 0.5;
    for (int at = 0; at < size; at++) {
        double at_even = at == 0 ? 1 : at <= roles ? even : 2 * even * (1 - even);
        level += (at_even - work->sums[state].products[0][at] / visits) * saved[at];
    }
    weights[FIRETEAM__LEVEL] = level / fireteam__level_scale;
    for (int role = 0; role < roles; role++) {
        double *own = weights + FIRETEAM__FIRST_OF_ROLES + 3 * role;
        own[0] = saved[1 + role] * roles / fireteam__share_scale;
        own[1] = 2 * saved[1 + roles + role] / fireteam__curve_scale;
    }
    /* Today's prior keeps a say where the evidence is thin. */
    fireteam__spread(regression, beliefs->prior, terms);
    for (int at = 0; at < beliefs->size; at++)
        regression->results[at] =
            fireteam__clamp(weights[at] + beliefs->prior[at] * 10 / (10 + visits), 1e3) - terms[at];
}

/* Each state had half an imagined point for each side, so that the chain always ended. */
static inline bool fireteam__convert_values(fireteam__conversion *work,
                                            fireteam__beliefs *beliefs) {
    int states = beliefs->states;
    for (int state = 0; state < states; state++) {
        const double *chain = work->sums[state].chain;
        for (int next = 0; next < states; next++) work->matrix[state][next] = -chain[next];
        work->matrix[state][state] += 1;
        for (int end = 0; end < states + 2; end++) work->matrix[state][state] += chain[end];
        beliefs->values[state] = chain[states] + 0.5;
    }
    if (!fireteam__solve(work->matrix, beliefs->values, states)) return false;
    beliefs->form = 0;
    for (int state = 0; state < states; state++) {
        beliefs->values[state] = fmin(fmax(beliefs->values[state], 0), 1);
        beliefs->visits[state] = ceil(fmax(work->sums[state].products[0][0], 0));
        beliefs->judged += beliefs->visits[state];
        beliefs->form += beliefs->values[state] / states;
    }
    return true;
}

/* Fills new beliefs from the sums in `work`, and gives whether those were sound. */
static inline bool fireteam__convert(fireteam__conversion *work, fireteam__beliefs *beliefs,
                                     const fireteam_learner_options *options) {
    int roles = beliefs->roles, size = 1 + 2 * roles;
    double precision[FIRETEAM__MAX_OLD_TERMS] = {0}, in_all[FIRETEAM__MAX_OLD_TERMS] = {0};
    double terms[FIRETEAM__MAX_OLD_TERMS] = {1};
    bool is_blank = true;
    for (int at = 0; at < size; at++) {
        precision[at] = at == 0 ? 0.1 : at <= roles ? 1 : pow(options->curvature, -2);
        for (int state = 0; state < beliefs->states; state++) {
            in_all[at] += work->sums[state].credits[at];
            is_blank = is_blank && work->sums[state].credits[at] == 0;
        }
    }
    if (!fireteam__solve_old(work, 0, beliefs->states - 1, precision, in_all, size) ||
        !fireteam__convert_values(work, beliefs))
        return false;
    for (int at = 0; at < size; at++) precision[at] /= options->variety * options->variety;
    int agents = (int)fmin(fmax(options->team_size, 1), FIRETEAM__MOST_OLD_SPLITS);
    for (; !fireteam__list_splits(work, terms, roles, 0, agents, agents); agents--)
        work->split_count = 0;
    for (int state = 0; state < beliefs->states; state++) {
        double *weights = work->sums[state].credits, *stalls = work->sums[state].stalls;
        /* A credit was the change in the chance of scoring next, plus the weighted sign. */
        for (int at = 0; at < size; at++)
            weights[at] =
                (weights[at] + precision[at] * in_all[at]) / (1 + 2 * options->sign_weight);
        if (!fireteam__solve_old(work, state, state, precision, weights, size) ||
            !fireteam__solve_old(work, state, state, precision, stalls, size))
            return false;
        if (beliefs->visits[state] > 0) fireteam__adopt(beliefs, work, state, weights, stalls);
        memcpy(beliefs->stated_best[state],
               is_blank ? beliefs->first_shares : fireteam__old_best(work, weights, stalls, size),
               (size_t)roles * sizeof(double));
    }
    beliefs->has_stated_best = true;
    return true;
}
