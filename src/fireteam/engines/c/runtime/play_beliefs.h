/* What is believed, in one state, about how often each play beats the present opponent.
 *
 * A Kalman filter keeps a normal distribution over the plays' win rates. This follows PlayBeliefs
 * in fireteam, step for step. */

#include "numbers.h"

#define FIRETEAM_MAX_PLAYS 32
#define FIRETEAM__MAX_OPPONENTS 256
/* A new opponent shows this much of the differences that the known ones showed. */
#define FIRETEAM__TRUST 0.5
/* The variance of a new opponent's strength, which moves all win rates together. */
#define FIRETEAM__STRENGTH_VARIANCE 0.005
/* The variance of what the table cannot foresee about each play. */
#define FIRETEAM__PLAY_VARIANCE 0.05
/* The variance of one round's result about its play's win rate. */
#define FIRETEAM__RESULT_VARIANCE 0.12
/* The chance that the opponent changes before any one round. */
#define FIRETEAM__CHANGE 0.02
/* Each round moves the usual win rates so far toward the present ones. */
#define FIRETEAM__DRIFT 0.005
/* A play's recent share of the rounds reaches back over about five of them. */
#define FIRETEAM__RECENCY 0.2

typedef struct {
    int plays;
    double rates[FIRETEAM_MAX_PLAYS], usual_rates[FIRETEAM_MAX_PLAYS];
    double recent_shares[FIRETEAM_MAX_PLAYS];
    double covariance[FIRETEAM_MAX_PLAYS][FIRETEAM_MAX_PLAYS];
} fireteam__play_beliefs;

/* A row for each play, and a column for each opponent. NaN is a gap. */
typedef struct {
    int plays, opponents;
    double wins[FIRETEAM_MAX_PLAYS][FIRETEAM__MAX_OPPONENTS];
} fireteam__win_table;

/* A gap gets the mean of its column, and a table with no columns gets one. */
static inline void fireteam__fill_gaps(fireteam__win_table *table) {
    for (int play = 0; !table->opponents && play < table->plays; play++) table->wins[play][0] = 0.5;
    if (!table->opponents) table->opponents = 1;
    for (int at = 0; at < table->opponents; at++) {
        double total = 0, known = 0;
        for (int play = 0; play < table->plays; play++) {
            if (fireteam__is_nan(table->wins[play][at])) continue;
            total += table->wins[play][at];
            known++;
        }
        double mean = known > 0 ? total / known : 0.5;
        for (int play = 0; play < table->plays; play++)
            if (fireteam__is_nan(table->wins[play][at])) table->wins[play][at] = mean;
    }
}

/* Sets beliefs, which start as zeros, to what is expected of a new opponent. */
static inline void fireteam__begin_play_beliefs(fireteam__play_beliefs *first,
                                                fireteam__win_table *table) {
    double means[FIRETEAM_MAX_PLAYS] = {0}, overall = 0;
    fireteam__fill_gaps(table);
    first->plays = table->plays;
    for (int play = 0; play < table->plays; play++) {
        for (int at = 0; at < table->opponents; at++) means[play] += table->wins[play][at];
        means[play] /= table->opponents;
        overall += means[play] / table->plays;
    }
    for (int row = 0; row < table->plays; row++) {
        first->rates[row] = overall + FIRETEAM__TRUST * (means[row] - overall);
        first->usual_rates[row] = first->rates[row];
        /* Plays that did well against the same opponents rise and fall together. */
        for (int column = 0; column < table->plays; column++) {
            double total = 0, own = row == column ? FIRETEAM__PLAY_VARIANCE : 0;
            for (int at = 0; at < table->opponents; at++)
                total +=
                    (table->wins[row][at] - means[row]) * (table->wins[column][at] - means[column]);
            first->covariance[row][column] =
                total / table->opponents + FIRETEAM__STRENGTH_VARIANCE + own;
        }
    }
}

/* Takes in one round's result, and then allows for a change of opponent. */
static inline void fireteam__learn_play(fireteam__play_beliefs *now,
                                        const fireteam__play_beliefs *first, int play,
                                        double result) {
    double shared[FIRETEAM_MAX_PLAYS], gaps[FIRETEAM_MAX_PLAYS];
    double spread = now->covariance[play][play] + FIRETEAM__RESULT_VARIANCE;
    double surprise = result - now->rates[play];
    for (int row = 0; row < now->plays; row++) {
        shared[row] = now->covariance[play][row];
        now->rates[row] += shared[row] / spread * surprise;
        gaps[row] = now->usual_rates[row] - now->rates[row];
    }
    /* These are the mean and covariance of a mixture of the present opponent and a new one. */
    for (int row = 0; row < now->plays; row++) {
        for (int column = 0; column < now->plays; column++) {
            double kept = now->covariance[row][column] - shared[row] / spread * shared[column];
            double fresh =
                first->covariance[row][column] + (1 - FIRETEAM__CHANGE) * gaps[row] * gaps[column];
            now->covariance[row][column] = kept + FIRETEAM__CHANGE * (fresh - kept);
        }
        now->rates[row] += FIRETEAM__CHANGE * gaps[row];
        now->usual_rates[row] -= FIRETEAM__DRIFT * gaps[row];
        now->recent_shares[row] *= 1 - FIRETEAM__RECENCY;
    }
    now->recent_shares[play] += FIRETEAM__RECENCY;
}
