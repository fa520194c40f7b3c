/* What a split does when it is held through every state, and when to go by that.
 *
 * Where states are quick and orders slow, a split bears its fruit in the states after its own. One
 * cautious regression over all visits then forecasts better than those of the states. The two
 * forecasts are weighed by stacking (Wolpert, 1992). */

#include "regression.h"

/* The effects sought are small, so a visit's error is taken to have this many times its variance,
 * the prior pulls this much as hard, and the memory is this many times as long. */
static const double fireteam__caution = 20, fireteam__held_pull = 0.07, fireteam__patience = 100;
/* A state's usual result reaches back over about this many visits. */
#define FIRETEAM__USUAL_SPAN 400

typedef struct {
    /* This relates a split, in any state, to how far its result lies from the state's usual one. */
    fireteam__regression regression;
    double prior[FIRETEAM__MAX_TERMS], usual[FIRETEAM_MAX_NAMES], visits[FIRETEAM_MAX_NAMES];
    /* These faded sums tell how far the states' forecasts have departed from this one's, and how
     * far the results bore that out. */
    double claimed, confirmed;
} fireteam__holding;

/* The holding must start as zeros. */
static inline void fireteam__begin_holding(fireteam__holding *holding, const double *prior,
                                           int size) {
    holding->regression.size = size;
    fireteam__fade(&holding->regression, 0);
    for (int at = 0; at < size; at++) holding->prior[at] = fireteam__held_pull * prior[at];
}

/* The weight, from 0 to 1, that the states' own regressions have earned. */
static inline double fireteam__trust_in_states(const fireteam__holding *holding,
                                               bool are_orders_slow) {
    double imagined = are_orders_slow ? 6 : 20; /* Their first, full trust rests on this. */
    double share = (imagined + holding->confirmed) / (imagined + holding->claimed);
    /* Their weights are much the larger, so a small share of them would still drown these. */
    return pow(fmin(fmax(share, 0), 1), 2);
}

static inline double fireteam__forecast_if_held(const fireteam__holding *holding, int state,
                                                const double *terms) {
    return holding->usual[state] + fireteam__predict(&holding->regression, terms, holding->prior);
}

static inline void fireteam__learn_held(fireteam__holding *holding, int state, const double *terms,
                                        double result, double variance, double memory) {
    double error = result - holding->usual[state];
    fireteam__observe(&holding->regression, terms, error, 0, fireteam__caution * variance);
    fireteam__fade(&holding->regression, 1 - 1 / (fireteam__patience * memory));
    holding->visits[state]++;
    holding->usual[state] += error / fmin(holding->visits[state] + 2, FIRETEAM__USUAL_SPAN);
}

/* Notes how a result bore out its two forecasts: that of its state, and that if held. */
static inline void fireteam__compare(fireteam__holding *holding, const double *forecasts,
                                     double result, double variance, double memory) {
    double kept = 1 - 1 / memory, claim = forecasts[0] - forecasts[1];
    holding->claimed = kept * holding->claimed + claim * claim / variance;
    holding->confirmed = kept * holding->confirmed + claim * (result - forecasts[1]) / variance;
}
