/* Saving a learner, as the same JSON that Python's `save` writes. */

#include "json.h"
#include "learner.h"

#define FIRETEAM__LEARNER_FORMAT 2

static inline void fireteam__write_numbers(fireteam__buffer *out, const char *key,
                                           const double *numbers, int count) {
    if (key) fireteam__write_key(out, key);
    else fireteam__write_comma(out);
    fireteam__append(out, "[");
    for (int at = 0; at < count; at++) {
        fireteam__write_comma(out);
        fireteam__write_number(out, numbers[at]);
    }
    fireteam__append(out, "]");
}

static inline void fireteam__write_regression(fireteam__buffer *out,
                                              const fireteam__regression *regression) {
    fireteam__append(out, "{");
    fireteam__write_numbers(out, "results", regression->results, regression->size);
    fireteam__write_numbers(out, "stalls", regression->stalls, regression->size);
    fireteam__append(out, ",\"covariance\":[");
    for (int row = 0; row < regression->size; row++)
        fireteam__write_numbers(out, NULL, regression->covariance[row], regression->size);
    fireteam__append(out, "]}");
}

/* A game of rounds has nothing to keep here. */
static inline void fireteam__write_holding(fireteam__buffer *out, const fireteam__holding *holding,
                                           int states) {
    if (fireteam__dot(holding->visits, holding->visits, states) == 0) return;
    fireteam__append(out, ",\"holding\":{\"regression\":");
    fireteam__write_regression(out, &holding->regression);
    fireteam__write_numbers(out, "usual", holding->usual, states);
    fireteam__write_numbers(out, "visits", holding->visits, states);
    fireteam__write_member(out, "claimed", holding->claimed);
    fireteam__write_member(out, "confirmed", holding->confirmed);
    fireteam__append(out, "}");
}

static inline void fireteam__write_beliefs(fireteam__buffer *out,
                                           const fireteam__beliefs *beliefs) {
    fireteam__append(out, ",\"learned\":{\"regressions\":[");
    for (int state = 0; state < beliefs->states; state++) {
        fireteam__write_comma(out);
        fireteam__write_regression(out, &beliefs->regressions[state]);
    }
    fireteam__append(out, "],\"shared\":");
    if (beliefs->shared) fireteam__write_regression(out, beliefs->shared);
    else fireteam__append(out, "null");
    fireteam__write_numbers(out, "values", beliefs->values, beliefs->states);
    fireteam__write_numbers(out, "visits", beliefs->visits, beliefs->states);
    fireteam__append(out, ",\"waiting\":[");
    for (int at = 0; at < beliefs->waiting_count; at++) {
        const fireteam__waiting *waiting = &beliefs->waiting[at];
        fireteam__write_comma(out);
        fireteam__append(out, waiting->stalled ? "{\"stalled\":true" : "{\"stalled\":false");
        fireteam__write_member(out, "state", waiting->state);
        fireteam__write_numbers(out, "shares", waiting->shares, beliefs->roles);
        fireteam__write_member(out, "result", waiting->result);
        fireteam__write_member(out, "claim", waiting->claim);
        if (waiting->has_forecasts)
            fireteam__write_numbers(out, "forecasts", waiting->forecasts, 2);
        fireteam__append(out, "}");
    }
    fireteam__append(out, "]");
    fireteam__write_member(out, "judged", beliefs->judged);
    fireteam__write_member(out, "variance", beliefs->variance);
    fireteam__write_member(out, "slump", beliefs->slump);
    fireteam__write_member(out, "form", beliefs->form);
    fireteam__write_member(out, "owed", beliefs->owed);
    fireteam__write_holding(out, &beliefs->holding, beliefs->states);
    if (beliefs->has_stated_best) {
        fireteam__append(out, ",\"best\":[");
        for (int state = 0; state < beliefs->states; state++)
            fireteam__write_numbers(out, NULL, beliefs->stated_best[state], beliefs->roles);
        fireteam__append(out, "]");
    }
    fireteam__append(out, "}");
}

static inline void fireteam__write_options(fireteam__buffer *out,
                                           fireteam_learner_options options) {
    const char *const *name;
    fireteam__append(out, ",\"game\":{\"events\":{");
    for (name = options.good_events; *name; name++) fireteam__write_member(out, *name, 1);
    for (name = options.bad_events; *name; name++) fireteam__write_member(out, *name, -1);
    fireteam__append(out, "}");
    fireteam__write_names(out, "states", options.states);
    fireteam__write_names(out, "scoring", options.scoring);
    fireteam__write_names(out, "roles", options.roles);
    fireteam__write_member(out, "order_delay", options.order_delay);
    fireteam__append(out, "},\"settings\":{");
    for (const struct fireteam__setting *each = fireteam__settings; each->name; each++) {
        double value = *fireteam__setting_in(&options, each);
        fireteam__write_key(out, each->name);
        if (fireteam__is_nan(value)) fireteam__append(out, "null");
        else fireteam__write_number(out, value);
    }
    fireteam__append(out, "},\"least\":{");
    for (int role = 0; options.roles[role]; role++)
        if (options.least[role] > 0)
            fireteam__write_member(out, options.roles[role], options.least[role]);
    fireteam__append(out, "},\"most\":{");
    for (int role = 0; options.roles[role]; role++)
        if (options.most[role] < FIRETEAM_MAX_TEAM_SIZE)
            fireteam__write_member(out, options.roles[role], options.most[role]);
    fireteam__append(out, "},\"first_split\":");
    fireteam__append(out, options.first_split ? "{" : "null");
    for (int role = 0; options.first_split && options.roles[role]; role++)
        if (options.first_split[role] > 0)
            fireteam__write_member(out, options.roles[role], options.first_split[role]);
    char seed[40]; /* A double would lose the last digits of a large seed. */
    snprintf(seed, sizeof seed, "%s,\"seed\":%llu", options.first_split ? "}" : "",
             (unsigned long long)options.seed);
    fireteam__append(out, seed);
    fireteam__write_member(out, "team_size", options.team_size);
}

/* The learner as JSON, for a saved game of your own. Free the text afterwards. */
static inline char *fireteam_learner_to_json(const fireteam_learner *learner) {
    fireteam__buffer out = {NULL, 0, 0};
    fireteam__append(&out, "{");
    fireteam__write_member(&out, "format", FIRETEAM__LEARNER_FORMAT);
    fireteam__append(&out, ",\"learner\":\"bayes\"");
    fireteam__write_options(&out, learner->options);
    fireteam__write_member(&out, "decisions", (double)learner->decisions);
    fireteam__write_key(&out, "state");
    fireteam__write_string(&out, learner->options.states[learner->state]);
    fireteam__write_member(&out, "since", learner->since);
    fireteam__write_numbers(&out, "shares", learner->shares, learner->limits.roles);
    fireteam__write_beliefs(&out, &learner->beliefs);
    fireteam__append(&out, "}\n");
    return out.text;
}

/* Writes that JSON to a file. */
static inline bool fireteam_learner_save(const fireteam_learner *learner, const char *path,
                                         fireteam_error *error) {
    char *text = fireteam_learner_to_json(learner);
    bool saved = fireteam__write_file(path, text, error);
    free(text);
    return saved;
}
