/* What the learner believes, and how it chooses: a Bayesian bandit over splits.
 *
 * For each state, a regression relates the terms of a split to its result, which is the
 * lambda-return of temporal-difference learning (Sutton, 1988). It explores by randomised priors
 * (Osband, Aslanides and Cassirer, 2018). This follows BayesLearner in fireteam, step for step. */

#include "draws.h"
#include "holding.h"

/* A visit waits for at most this many events before it is judged. */
#define FIRETEAM__HORIZON 4
/* An experiment with a held split lasts for this many decisions, so that its orders can work. */
#define FIRETEAM__SPELL 12
/* Running means of values and of errors reach back over about this many visits. */
#define FIRETEAM__SPAN 50
/* A lead of this many points over the target calls for the weakest play, and a lag for the best. */
#define FIRETEAM__FULL_CORRECTION 2
/* More than this is written off, so a spell out of reach of the target is not repaid in full. */
#define FIRETEAM__MOST_OWED 6

/* A stay in a state under one split. */
typedef struct {
    int state, next_state;
    double result; /* This is from 0 for a bad event to 1 for a good one, or NAN if given up. */
    bool scores, is_graded, took_effect;
} fireteam__visit;

/* A visit whose result is still adding up. `claim` is its share of the next surprise. */
typedef struct {
    int state;
    double shares[FIRETEAM_MAX_ROLES], result, claim;
    bool stalled, has_forecasts;
    double forecasts[2]; /* These foretold its result, less a half: by its state, and if held. */
} fireteam__waiting;

typedef struct {
    int roles, states, size;
    double first_shares[FIRETEAM_MAX_ROLES], prior[FIRETEAM__MAX_TERMS];
    /* There is one for each state. With several states, one more learns what holds in all. */
    fireteam__regression *regressions, *shared;
    fireteam__holding holding;
    /* For each state, the chance that we score next, and how many visits have ended there. */
    double values[FIRETEAM_MAX_NAMES], visits[FIRETEAM_MAX_NAMES];
    fireteam__waiting waiting[FIRETEAM__HORIZON];
    int waiting_count;
    double judged;   /* How many visits have been judged. */
    double variance; /* The mean square of the errors in foreseeing them. */
    double slump;    /* How far the last few have fallen short, in deviations. */
    double form;     /* Our share of the last few points. */
    double owed;     /* The points by which we are behind the target. */
    /* A loaded file may give the best split for each state, which holds until the next decision. */
    bool has_stated_best;
    double stated_best[FIRETEAM_MAX_NAMES][FIRETEAM_MAX_ROLES];
} fireteam__beliefs;

/* The beliefs must start as zeros, apart from `first_shares`. */
static inline void fireteam__begin_beliefs(fireteam__beliefs *beliefs,
                                           const fireteam_learner_options *options) {
    beliefs->roles = fireteam__count(options->roles);
    beliefs->states = fireteam__count(options->states);
    beliefs->size = FIRETEAM__FIRST_OF_ROLES + 3 * beliefs->roles;
    fireteam__prior_of(beliefs->first_shares, beliefs->roles, options->curvature, beliefs->prior);
    beliefs->regressions = FIRETEAM__NEW(fireteam__regression, beliefs->states + 1);
    if (beliefs->states > 1) beliefs->shared = &beliefs->regressions[beliefs->states];
    for (int state = 0; state <= beliefs->states; state++) {
        beliefs->regressions[state].size = beliefs->size;
        fireteam__fade(&beliefs->regressions[state], 0);
    }
    for (int state = 0; state < beliefs->states; state++) beliefs->values[state] = 0.5;
    fireteam__begin_holding(&beliefs->holding, beliefs->prior, beliefs->size);
    beliefs->variance = 0.25;
    beliefs->form = 0.5;
}

static inline double fireteam__clamp(double value, double limit) {
    return fmin(fmax(value, -limit), limit);
}

/* The prior mean of any one state, which includes what holds in all of them. */
static inline void fireteam__prior_now(const fireteam__beliefs *beliefs,
                                       const fireteam_learner_options *options, double *prior) {
    double share = 1 / (1 + 1.5 * options->variety);
    for (int at = 0; at < beliefs->size; at++)
        prior[at] =
            beliefs->prior[at] + (beliefs->shared ? beliefs->shared->results[at] * share : 0);
}

/* Notes how the visit ended, and gives how much better that was than expected. */
static inline double fireteam__surprise(fireteam__beliefs *beliefs,
                                        const fireteam_learner_options *options,
                                        fireteam__visit visit) {
    double after = visit.result, bonus = 0;
    if (visit.scores) {
        beliefs->form += 0.2 * (visit.result - beliefs->form);
        if (!fireteam__is_nan(options->target_share))
            beliefs->owed = fireteam__clamp(beliefs->owed + options->target_share - visit.result,
                                            FIRETEAM__MOST_OWED);
    } else {
        after = beliefs->values[visit.next_state];
        bonus = options->sign_weight * (visit.result - 0.5);
    }
    double change = after - beliefs->values[visit.state];
    beliefs->visits[visit.state]++;
    beliefs->values[visit.state] += change / fmin(beliefs->visits[visit.state] + 2, FIRETEAM__SPAN);
    return change + bonus;
}

static inline void fireteam__judge(fireteam__beliefs *beliefs,
                                   const fireteam_learner_options *options,
                                   const fireteam__waiting *visit, bool is_round) {
    fireteam__regression *regression = &beliefs->regressions[visit->state];
    double terms[FIRETEAM__MAX_TERMS], prior[FIRETEAM__MAX_TERMS];
    fireteam__terms_of(visit->shares, beliefs->roles, terms);
    fireteam__prior_now(beliefs, options, prior);
    double variance = beliefs->variance + 0.008, result = visit->result - 0.5;
    double error = result - fireteam__predict(regression, terms, prior);
    double kept = 1 - 1 / options->memory;
    /* A run of poor rounds suggests that the opponent has changed, so more is forgotten. Results
     * that share their events err together, so they cannot raise this alarm. */
    if (is_round) {
        beliefs->slump += (fireteam__clamp(-error / sqrt(variance), 2) - beliefs->slump) / 8;
        kept /= 1 + 4 * fmax(beliefs->slump - 0.55, 0);
    } else {
        fireteam__holding *holding = &beliefs->holding;
        if (visit->has_forecasts)
            fireteam__compare(holding, visit->forecasts, result, variance, options->memory);
        fireteam__learn_held(holding, visit->state, terms, result, variance, options->memory);
        /* A visit that shares its events with others tells less than a round does. */
        if (!visit->stalled) variance *= 2;
    }
    fireteam__observe(regression, terms, result, visit->stalled, 0.65 * variance);
    fireteam__fade(regression, kept);
    if (beliefs->shared) {
        fireteam__observe(beliefs->shared, terms, result, 0, 0.4 * variance);
        fireteam__fade(beliefs->shared, kept);
    }
    beliefs->judged++;
    beliefs->variance +=
        (error * error - beliefs->variance) / fmin(beliefs->judged + 3, FIRETEAM__SPAN);
}

static inline void fireteam__foretell(const fireteam__beliefs *beliefs,
                                      const fireteam_learner_options *options,
                                      fireteam__waiting *visit) {
    double terms[FIRETEAM__MAX_TERMS], prior[FIRETEAM__MAX_TERMS];
    fireteam__terms_of(visit->shares, beliefs->roles, terms);
    fireteam__prior_now(beliefs, options, prior);
    visit->forecasts[0] = fireteam__predict(&beliefs->regressions[visit->state], terms, prior);
    visit->forecasts[1] = fireteam__forecast_if_held(&beliefs->holding, visit->state, terms);
    visit->has_forecasts = true;
}

/* Takes in a visit, during which the roles had these counts. */
static inline void fireteam__learn(fireteam__beliefs *beliefs,
                                   const fireteam_learner_options *options, fireteam__visit visit,
                                   const int *counts) {
    int agents = fireteam__sum(counts, beliefs->roles);
    double expected = beliefs->values[visit.state];
    bool is_given_up = fireteam__is_nan(visit.result);
    double surprise = is_given_up ? 0 : fireteam__surprise(beliefs, options, visit);
    /* Where every event scores and orders work at once, each visit is a round of its own. */
    int events = fireteam__count(options->good_events) + fireteam__count(options->bad_events);
    bool is_round = visit.is_graded ||
                    (fireteam__count(options->scoring) == events && options->order_delay == 0);
    /* If the new orders never arrived, the split before them was still in force. */
    if (beliefs->waiting_count && !visit.took_effect)
        beliefs->waiting[beliefs->waiting_count - 1].result += surprise / 2;
    for (int at = 0; at < beliefs->waiting_count; at++) {
        beliefs->waiting[at].result += beliefs->waiting[at].claim * surprise;
        beliefs->waiting[at].claim *= options->credit;
    }
    if (visit.took_effect && agents) {
        /* Later events are mostly the doing of later splits, so they count for half. */
        fireteam__waiting waiting = {
            visit.state, {0}, expected + surprise, options->credit / 2, is_given_up, false, {0}};
        for (int role = 0; role < beliefs->roles; role++)
            waiting.shares[role] = (double)counts[role] / agents;
        if (!is_round) fireteam__foretell(beliefs, options, &waiting);
        beliefs->waiting[beliefs->waiting_count++] = waiting;
    }
    while (beliefs->waiting_count > (is_round ? 0 : FIRETEAM__HORIZON - 1)) {
        fireteam__judge(beliefs, options, beliefs->waiting, is_round);
        memmove(beliefs->waiting, beliefs->waiting + 1,
                (size_t)--beliefs->waiting_count * sizeof *beliefs->waiting);
    }
}

/* Draws a shift of the prior mean. It leans to plainer splits, which tell more. */
static inline void fireteam__experiment(const fireteam__beliefs *beliefs,
                                        const fireteam_learner_options *options, uint64_t draw,
                                        double need, double lean, double *shift) {
    double width = 0.4 * options->exploration * need / sqrt((double)beliefs->roles);
    fireteam__draw(options->seed, draw, beliefs->size, shift);
    shift[FIRETEAM__MIXING] -= lean;
    for (int at = 0; at < beliefs->size; at++) shift[at] *= width;
}

/* An effort of 1 seeks the best split, -1 the worst, and 0 the best under the weights `first`. */
static inline void fireteam__aim(const fireteam__regression *regression, const double *prior,
                                 const double *first, double effort, const double *shift,
                                 double *weights) {
    double mean[FIRETEAM__MAX_TERMS] = {0};
    for (int at = 0; at < regression->size; at++) mean[at] = effort * prior[at] + shift[at];
    fireteam__spread(regression, mean, weights);
    for (int at = 0; at < regression->size; at++)
        weights[at] += effort * regression->results[at] + (1 - fabs(effort)) * first[at];
}

/* The weights to choose by in a state. Decision 0 gives those with no experiment and no target. */
static inline void fireteam__weigh(const fireteam__beliefs *beliefs,
                                   const fireteam_learner_options *options, int state,
                                   uint64_t decision, double *weights) {
    const fireteam__regression *regression = &beliefs->regressions[state];
    bool is_aiming = decision && !fireteam__is_nan(options->target_share);
    /* What is owed settles at whatever effort holds the target, against any opponent. */
    double effort = is_aiming ? fireteam__clamp(beliefs->owed / FIRETEAM__FULL_CORRECTION, 1) : 1;
    /* A team that is getting what it wants has little to gain by experiments. */
    double need = pow(2 * (effort >= 0 ? 1 - beliefs->form : beliefs->form), 3);
    need += is_aiming ? 0.5 : beliefs->judged / (beliefs->judged + 100);
    const fireteam__holding *held = &beliefs->holding;
    bool is_slow = options->order_delay > 0;
    uint64_t spell = decision / FIRETEAM__SPELL;
    double shift[FIRETEAM__MAX_TERMS] = {0}, prior[FIRETEAM__MAX_TERMS];
    double if_held[FIRETEAM__MAX_TERMS], trust = fireteam__trust_in_states(held, is_slow);
    fireteam__prior_now(beliefs, options, prior);
    /* A target may call for a split unlike any that was tried, so it is sought more boldly. */
    uint64_t draw = is_slow && !is_aiming ? spell : decision;
    if (decision) fireteam__experiment(beliefs, options, draw, need, 0.7, shift);
    fireteam__aim(regression, prior, beliefs->prior, effort, shift, weights);
    if (decision) fireteam__experiment(beliefs, options, spell, is_aiming ? need : 1, 1.2, shift);
    fireteam__aim(&held->regression, held->prior, held->prior, effort, shift, if_held);
    /* A split that is sure to be given up counts as half a point worse than its results. */
    for (int at = 0; at < beliefs->size; at++)
        weights[at] =
            trust * weights[at] + (1 - trust) * if_held[at] - 0.5 * regression->stalls[at];
}
