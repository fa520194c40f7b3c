/* A playbook: a few teams, and the learner that chooses among them during play. It makes the same
 * choices as fireteam's PlaybookLearner. A call that fails changes nothing. */

#include "draws.h"
#include "play_beliefs.h"
#include "team.h"

/* A play gets the benefit of this many standard deviations of doubt, give or take the jitter. */
#define FIRETEAM__OPTIMISM 0.9
#define FIRETEAM__JITTER 0.2
/* With no target it aims above any win rate, so that the highest is the nearest. */
#define FIRETEAM__OUT_OF_REACH 10
/* Each win that is owed raises the aim by this much. More wins than the most are written off. */
#define FIRETEAM__CORRECTION 0.3
#define FIRETEAM__MOST_WINS_OWED 4
/* Once it holds this many calls it forgets the older half, which keeps a saved learner small. */
#define FIRETEAM__MOST_CALLS 1000

typedef struct {
    uint64_t seed;       /* Fixes all of its choices. */
    double target_share; /* The share of the rounds to aim for, or NAN for as many as it can. */
    double variety;      /* The win rate, from 0 to 1, to give up rather than repeat one play. */
} fireteam_playbook_options;

typedef struct {
    char *name, *about;
    fireteam_team *team; /* For fireteam_decide. The playbook owns it. */
} fireteam_playbook_play;

typedef struct fireteam__play_state {
    char *name;
    fireteam__play_beliefs beliefs;
    struct fireteam__play_state *next;
} fireteam__play_state;

/* A play that was called in a state. Its result is NaN until its round ends. */
typedef struct {
    fireteam__play_state *state;
    int play;
    double result;
} fireteam__call;

typedef struct {
    fireteam_playbook_options options;
    fireteam_playbook_play plays[FIRETEAM_MAX_PLAYS];
    double lowest_score, score_width; /* The width is 0 if there is no score_range. */
    fireteam__play_beliefs first;     /* What is believed in a state that is new. */
    fireteam__play_state *states;
    fireteam__call *calls; /* Those after the finished ones are of this round. */
    size_t call_count, finished;
    uint64_t decisions;
    double owed; /* The wins by which it is short of its target. */
} fireteam_playbook;

/* The options of a learner that wins as often as it can. Start from these. */
static inline fireteam_playbook_options fireteam_playbook_defaults(void) {
    fireteam_playbook_options options = {0, fireteam__nan(), 0};
    return options;
}

/* Frees a playbook, with its teams. It may be NULL. */
static inline void fireteam_playbook_free(fireteam_playbook *playbook) {
    if (!playbook) return;
    for (int at = 0; at < FIRETEAM_MAX_PLAYS; at++) {
        free(playbook->plays[at].name);
        free(playbook->plays[at].about);
        fireteam_team_free(playbook->plays[at].team);
    }
    for (fireteam__play_state *state = playbook->states, *next; state; state = next) {
        next = state->next;
        free(state->name);
        free(state);
    }
    free(playbook->calls);
    free(playbook);
}

/* The play at this position, counting from 0, or NULL after the last. */
static inline const fireteam_playbook_play *
fireteam_playbook_at(const fireteam_playbook *playbook, int position) {
    return position >= 0 && position < playbook->first.plays ? &playbook->plays[position] : NULL;
}

/* The state of this name, which is made if it is new. NULL is the same as "". */
static inline fireteam__play_state *fireteam__play_state_of(fireteam_playbook *playbook,
                                                            const char *name) {
    fireteam__play_state **link = &playbook->states;
    if (!name) name = "";
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    if (!*link) {
        *link = FIRETEAM__NEW(fireteam__play_state, 0);
        (*link)->name = fireteam__copy(name, strlen(name));
        (*link)->beliefs = playbook->first;
    }
    return *link;
}

static inline void fireteam__add_call(fireteam_playbook *playbook, fireteam__call call) {
    size_t bytes = (playbook->call_count + 1) * sizeof call;
    playbook->calls = (fireteam__call *)fireteam__checked(realloc(playbook->calls, bytes));
    playbook->calls[playbook->call_count++] = call;
}

/* Learns from each call that has its result and is not yet finished. */
static inline void fireteam__finish_calls(fireteam_playbook *playbook) {
    for (; playbook->finished < playbook->call_count; playbook->finished++) {
        fireteam__call call = playbook->calls[playbook->finished];
        if (fireteam__is_nan(call.result)) return;
        fireteam__learn_play(&call.state->beliefs, &playbook->first, call.play, call.result);
    }
}

/* Beliefs follow from the calls alone, so a saved learner outlives edits to its plays. */
static inline void fireteam__replay_calls(fireteam_playbook *playbook) {
    for (fireteam__play_state *state = playbook->states; state; state = state->next)
        state->beliefs = playbook->first;
    playbook->finished = 0;
    fireteam__finish_calls(playbook);
}

/* The position of the play whose win rate could be the nearest to the aim. */
static inline int fireteam__best_play(const fireteam_playbook *playbook,
                                      const fireteam__play_beliefs *now) {
    fireteam_playbook_options options = playbook->options;
    double aim = options.target_share + FIRETEAM__CORRECTION * playbook->owed;
    double draws[FIRETEAM_MAX_PLAYS], highest = -DBL_MAX;
    int best = 0;
    if (fireteam__is_nan(options.target_share)) aim = FIRETEAM__OUT_OF_REACH;
    fireteam__draw(options.seed, playbook->decisions, now->plays, draws);
    for (int at = 0; at < now->plays; at++) {
        double optimism = FIRETEAM__OPTIMISM + FIRETEAM__JITTER * draws[at];
        double rating = optimism * sqrt(now->covariance[at][at]) - fabs(now->rates[at] - aim) -
                        options.variety * now->recent_shares[at];
        if (rating <= highest) continue;
        highest = rating;
        best = at;
    }
    return best;
}

/* The play for this round. Asking again before the round ends gives the same one. `state` is NULL,
 * or any name for a situation that may want its own play. A round may pass through several, and
 * each is learned apart. */
static inline const fireteam_playbook_play *
fireteam_playbook_choose(fireteam_playbook *playbook, const char *state) {
    fireteam__call call = {fireteam__play_state_of(playbook, state), 0, fireteam__nan()};
    for (size_t at = playbook->finished; at < playbook->call_count; at++)
        if (playbook->calls[at].state == call.state)
            return &playbook->plays[playbook->calls[at].play];
    playbook->decisions++;
    call.play = fireteam__best_play(playbook, &call.state->beliefs);
    fireteam__add_call(playbook, call);
    return &playbook->plays[call.play];
}

/* Credits the result to every play that was chosen in this round, and begins the next. The result
 * is 1 for a win, 0 for a loss, or any grade in between. If the playbook has a score_range, give
 * the game's score instead. */
static inline bool fireteam_playbook_end_round(fireteam_playbook *playbook, double result,
                                               fireteam_error *error) {
    bool is_score = playbook->score_width > 0;
    if (is_score && !fireteam__is_nan(result)) {
        double above = fireteam__finite(result) - playbook->lowest_score;
        result = fmin(fmax(fireteam__finite(above / playbook->score_width), 0), 1);
    }
    if (!fireteam__is_within(result, 0, 1))
        return fireteam__fail(error, "result: should be %s",
                              is_score ? "the game's score" : "from 0 (a loss) to 1 (a win)");
    if (playbook->finished == playbook->call_count)
        return fireteam__fail(error, "no play was chosen in this round; call choose first");
    for (size_t at = playbook->finished; at < playbook->call_count; at++)
        playbook->calls[at].result = result;
    fireteam__finish_calls(playbook);
    double owed = playbook->owed + playbook->options.target_share - result;
    if (!fireteam__is_nan(playbook->options.target_share))
        playbook->owed = fmin(fmax(owed, -FIRETEAM__MOST_WINS_OWED), FIRETEAM__MOST_WINS_OWED);
    if (playbook->call_count >= FIRETEAM__MOST_CALLS) {
        size_t kept = FIRETEAM__MOST_CALLS / 2;
        memmove(playbook->calls, playbook->calls + playbook->call_count - kept,
                kept * sizeof(fireteam__call));
        playbook->call_count = kept;
        fireteam__replay_calls(playbook);
    }
    return true;
}

/* Sets `rates`, in the order of the plays, to the result from 0 to 1 that it expects of each. */
static inline void fireteam_playbook_win_rates(fireteam_playbook *playbook, const char *state,
                                               double *rates) {
    const fireteam__play_beliefs *now = &fireteam__play_state_of(playbook, state)->beliefs;
    for (int at = 0; at < now->plays; at++) rates[at] = fmin(fmax(now->rates[at], 0), 1);
}
