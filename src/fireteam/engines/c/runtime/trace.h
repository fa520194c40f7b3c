/* The trace: an even sample of a game's decisions, for the bridge to send with its result. */

#include "team.h"

#ifdef FIRETEAM_BRIDGE

/* A game may decide on several threads, and C99 has no lock of its own. */
#ifdef _MSC_VER
#include <intrin.h>
#define FIRETEAM__TAKE(lock) _InterlockedExchange(lock, 1)
#define FIRETEAM__RELEASE(lock) _InterlockedExchange(lock, 0)
#else
#define FIRETEAM__TAKE(lock) __sync_lock_test_and_set(lock, 1)
#define FIRETEAM__RELEASE(lock) __sync_lock_release(lock)
#endif

typedef struct {
    unsigned long long rank;
    char *text;
} fireteam__traced;

/* Each decision has a rank, and those up to the ceiling are kept. The ranks step by the golden
 * ratio, so the sample is even, and never falls in step with agents who take turns. */
typedef struct {
    fireteam__listener listener; /* It comes first, so that its address is the trace's. */
    const fireteam_language *language;
    const fireteam_team *opponent;
    fireteam__traced *kept;
    int count, most;
    unsigned long long decisions, ceiling;
    volatile long lock;
} fireteam__trace;

#define FIRETEAM__GOLDEN_STEP 0x9E3779B97F4A7C15ULL

static inline char *fireteam__decision_text(const fireteam__trace *trace, const fireteam_team *team,
                                            int agent, int tree, int branch,
                                            const double *sensors) {
    const fireteam_language *language = trace->language;
    int conditions = fireteam__count(language->conditions);
    fireteam__buffer out = {NULL, 0, 0};
    fireteam__append(&out, "{");
    fireteam__write_member(&out, "agent", agent);
    fireteam__write_member(&out, "branch", branch);
    if (team->tree_count > 1 && tree != agent - 1) fireteam__write_member(&out, "tree", tree);
    if (isfinite(trace->listener.time)) fireteam__write_member(&out, "time", trace->listener.time);
    if (team == trace->opponent) fireteam__append(&out, ",\"opponent\":true");
    fireteam__append(&out, ",\"readings\":{");
    for (int at = 0; at < conditions; at++) {
        fireteam__write_key(&out, language->conditions[at]);
        fireteam__append(&out, fireteam__finite(sensors[at]) != 0 ? "true" : "false");
    }
    for (int at = 0; language->numbers && language->numbers[at]; at++)
        fireteam__write_member(&out, language->numbers[at],
                               fireteam__finite(sensors[conditions + at]));
    char word[2 * FIRETEAM__MAX_WORD];
    for (int at = 0; team->memory && fireteam__memory_word(language, at, word); at++)
        fireteam__write_member(&out, word, sensors[team->memory->sensors + at]);
    fireteam__append(&out, "}}");
    return out.text;
}

/* Drops about half of the sample. */
static inline void fireteam__thin(fireteam__trace *trace) {
    int count = 0;
    trace->ceiling /= 2;
    for (int at = 0; at < trace->count; at++) {
        if (trace->kept[at].rank <= trace->ceiling) trace->kept[count++] = trace->kept[at];
        else free(trace->kept[at].text);
    }
    trace->count = count;
}

static inline void fireteam__note(const fireteam_team *team, int agent, const fireteam__tree *tree,
                                  int action, const double *sensors) {
    fireteam__trace *trace = (fireteam__trace *)team->listener;
    while (FIRETEAM__TAKE(&trace->lock)) continue;
    fireteam__traced decision = {trace->decisions++ * FIRETEAM__GOLDEN_STEP, NULL};
    if (decision.rank <= trace->ceiling) {
        int branch = 0, place = (int)(tree - team->trees);
        for (int at = 0; at < action; at++) branch += tree->nodes[at].operation == FIRETEAM__ACT;
        decision.text = fireteam__decision_text(trace, team, agent, place, branch, sensors);
        trace->kept[trace->count++] = decision;
        while (trace->count > trace->most) fireteam__thin(trace);
    }
    FIRETEAM__RELEASE(&trace->lock);
}

/* Starts a trace of at most `most` decisions of the team, and of the opponent if there is one. */
static inline fireteam__trace *fireteam__start_trace(const fireteam_language *language, int most,
                                                     fireteam_team *team, fireteam_team *opponent) {
    fireteam__trace *trace = FIRETEAM__NEW(fireteam__trace, 0);
    trace->listener.note = fireteam__note;
    trace->listener.time = NAN;
    trace->language = language;
    trace->opponent = opponent;
    trace->kept = FIRETEAM__NEW(fireteam__traced, most + 1);
    trace->most = most;
    trace->ceiling = ~0ULL;
    team->listener = &trace->listener;
    if (opponent) opponent->listener = &trace->listener;
    return trace;
}

/* Adds the trace to a result, and frees it. */
static inline void fireteam__end_trace(fireteam__trace *trace, fireteam__buffer *result) {
    fireteam__write_member(result, "decisions", (double)trace->decisions);
    fireteam__append(result, ",\"trace\":[");
    for (int at = 0; at < trace->count; at++) {
        fireteam__write_comma(result);
        fireteam__append(result, trace->kept[at].text);
        free(trace->kept[at].text);
    }
    fireteam__append(result, "]");
    free(trace->kept);
    free(trace);
}

#endif
