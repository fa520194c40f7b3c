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
    const char *section; /* This is the key of its list in the result. */
    int agent;           /* It has decided on the action or, if that is NULL, it has left. */
    const fireteam__node *action;
} fireteam__traced;

/* Each decision has a rank, and those up to the ceiling are kept. The ranks step by the golden
 * ratio, so the sample is even, and never falls in step with agents who take turns. For a
 * replay, every change of branch and every mark is kept too, until those fill half of it. */
typedef struct {
    fireteam__listener listener; /* It comes first, so that its address is the trace's. */
    const fireteam_language *language;
    const fireteam_team *opponent;
    fireteam__traced *kept;
    int count, most, room;
    bool is_for_replay;
    unsigned long long decisions, entries, ceiling;
    volatile long lock;
} fireteam__trace;

#define FIRETEAM__GOLDEN_STEP 0x9E3779B97F4A7C15ULL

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

/* Tells whether the next entry is to be kept, and if so starts its text. */
static inline bool fireteam__begin_entry(fireteam__trace *trace, const char *section,
                                         bool is_needed, fireteam__buffer *out) {
    unsigned long long rank = is_needed ? 0 : trace->entries++ * FIRETEAM__GOLDEN_STEP;
    if (trace->room < 0 || (trace->room -= is_needed) < 0 || rank > trace->ceiling) return false;
    fireteam__traced entry = {rank, NULL, section, 0, NULL};
    trace->kept[trace->count] = entry;
    fireteam__append(out, "{");
    if (trace->is_for_replay) fireteam__write_member(out, "order", (double)trace->decisions);
    if (fireteam__is_finite(trace->listener.time))
        fireteam__write_member(out, "time", trace->listener.time);
    return true;
}

static inline void fireteam__end_entry(fireteam__trace *trace, fireteam__buffer *out) {
    fireteam__append(out, "}");
    trace->kept[trace->count++].text = out->text;
    while (trace->count > trace->most) fireteam__thin(trace);
}

static inline fireteam__trace *fireteam__take_trace(const fireteam_team *team) {
    fireteam__trace *trace = (fireteam__trace *)team->listener;
    while (FIRETEAM__TAKE(&trace->lock)) continue;
    return trace;
}

/* Every change is kept, so an agent's latest entry has its latest action. */
static inline const fireteam__node *fireteam__latest(const fireteam__trace *trace, int agent) {
    for (int at = trace->count - 1; at >= 0 && trace->room >= 0; at--)
        if (trace->kept[at].agent == agent) return trace->kept[at].action;
    return NULL;
}

static inline void fireteam__write_readings(fireteam__buffer *out, const fireteam_team *team,
                                            const fireteam_language *language,
                                            const double *sensors) {
    int conditions = fireteam__count(language->conditions);
    fireteam__append(out, ",\"readings\":{");
    for (int at = 0; at < conditions; at++) {
        fireteam__write_key(out, language->conditions[at]);
        fireteam__append(out, fireteam__finite(sensors[at]) != 0 ? "true" : "false");
    }
    for (int at = 0; language->numbers && language->numbers[at]; at++)
        fireteam__write_member(out, language->numbers[at],
                               fireteam__finite(sensors[conditions + at]));
    char word[2 * FIRETEAM__MAX_WORD];
    for (int at = 0; team->memory && fireteam__memory_word(language, at, word); at++)
        fireteam__write_member(out, word, sensors[team->memory->sensors + at]);
    fireteam__append(out, "}");
}

static inline void fireteam__note(const fireteam_team *team, int agent, const fireteam__tree *tree,
                                  int action, const double *sensors) {
    fireteam__trace *trace = (fireteam__trace *)team->listener;
    if (trace->is_for_replay && team == trace->opponent) return;
    fireteam__take_trace(team);
    fireteam__buffer out = {NULL, 0, 0};
    bool is_needed = trace->is_for_replay && fireteam__latest(trace, agent) != tree->nodes + action;
    if (fireteam__begin_entry(trace, "trace", is_needed, &out)) {
        int branch = 0, place = (int)(tree - team->trees);
        for (int at = 0; at < action; at++) branch += tree->nodes[at].operation == FIRETEAM__ACT;
        trace->kept[trace->count].agent = agent;
        trace->kept[trace->count].action = tree->nodes + action;
        fireteam__write_member(&out, "agent", agent);
        fireteam__write_member(&out, "branch", branch);
        if (team->tree_count > 1 && place != agent - 1) fireteam__write_member(&out, "tree", place);
        if (team == trace->opponent) fireteam__append(&out, ",\"opponent\":true");
        fireteam__write_readings(&out, team, trace->language, sensors);
        fireteam__end_entry(trace, &out);
    }
    trace->decisions++;
    FIRETEAM__RELEASE(&trace->lock);
}

static inline void fireteam__note_place(const fireteam_team *team, int number, double x, double y,
                                        const char *kind) {
    fireteam__trace *trace = fireteam__take_trace(team);
    fireteam__buffer out = {NULL, 0, 0};
    if (trace->is_for_replay && fireteam__begin_entry(trace, "places", false, &out)) {
        fireteam__write_member(&out, "number", number);
        fireteam__write_key(&out, "kind");
        fireteam__write_string(&out, kind ? kind : team == trace->opponent ? "opponent" : "");
        fireteam__append(&out, ",\"at\":[");
        fireteam__write_number(&out, fireteam__finite(x));
        fireteam__append(&out, ",");
        fireteam__write_number(&out, fireteam__finite(y));
        fireteam__append(&out, "]");
        fireteam__end_entry(trace, &out);
    }
    FIRETEAM__RELEASE(&trace->lock);
}

static inline void fireteam__note_mark(const fireteam_team *team, const char *text, int left) {
    fireteam__trace *trace = fireteam__take_trace(team);
    fireteam__buffer out = {NULL, 0, 0};
    bool is_news = !left || (team != trace->opponent && fireteam__latest(trace, left));
    if (trace->is_for_replay && is_news && fireteam__begin_entry(trace, "marks", true, &out)) {
        trace->kept[trace->count].agent = left;
        if (left) fireteam__write_member(&out, "left", left);
        fireteam__write_key(&out, "text");
        fireteam__write_string(&out, text);
        fireteam__end_entry(trace, &out);
    }
    FIRETEAM__RELEASE(&trace->lock);
}

/* Starts a trace of at most `most` decisions of the team, and of the opponent if there is one. */
static inline fireteam__trace *fireteam__start_trace(const fireteam_language *language, int most,
                                                     bool is_for_replay, fireteam_team *team,
                                                     fireteam_team *opponent) {
    fireteam__trace *trace = FIRETEAM__NEW(fireteam__trace, 0);
    trace->listener.note = fireteam__note;
    trace->listener.place = fireteam__note_place;
    trace->listener.mark = fireteam__note_mark;
    trace->listener.time = fireteam__nan();
    trace->language = language;
    trace->opponent = opponent;
    trace->kept = FIRETEAM__NEW(fireteam__traced, most + 1);
    trace->most = most;
    trace->room = most / 2;
    trace->entries = trace->is_for_replay = is_for_replay;
    trace->ceiling = ~0ULL;
    team->listener = &trace->listener;
    if (opponent) opponent->listener = &trace->listener;
    return trace;
}

/* Adds the trace to a result, and frees it. */
static inline void fireteam__end_trace(fireteam__trace *trace, fireteam__buffer *result) {
    fireteam__write_member(result, "decisions", (double)trace->decisions);
    const char *sections[] = {"trace", "places", "marks"};
    for (int section = 0; section < (trace->is_for_replay ? 3 : 1); section++) {
        fireteam__write_key(result, sections[section]);
        fireteam__append(result, "[");
        for (int at = 0; at < trace->count; at++) {
            if (strcmp(trace->kept[at].section, sections[section]) != 0) continue;
            fireteam__write_comma(result);
            fireteam__append(result, trace->kept[at].text);
            free(trace->kept[at].text);
        }
        fireteam__append(result, "]");
    }
    if (trace->is_for_replay) {
        fireteam__write_key(result, "changes");
        fireteam__write_string(result, trace->room < 0 ? "first" : "all");
    }
    free(trace->kept);
    free(trace);
}

#endif
