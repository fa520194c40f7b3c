/* Loading a learner that any runtime saved, or that Python did. */

#include "old_format.h"
#include "saving.h"

/* Room for the lists of options that are read from a file. The names still belong to its JSON. */
typedef struct {
    fireteam_learner_options options;
    const char *names[5][FIRETEAM_MAX_NAMES + 1];
    double first_split[FIRETEAM_MAX_NAMES];
    int least[FIRETEAM_MAX_NAMES], most[FIRETEAM_MAX_NAMES];
} fireteam__stored_options;

static inline bool fireteam__read_number(const fireteam__json *object, const char *key, double low,
                                         double high, double *number) {
    *number = fireteam__json_get_number(object, key);
    return fireteam__is_within(*number, low, high);
}

static inline bool fireteam__read_whole(const fireteam__json *object, const char *key, int high,
                                        int *whole) {
    double number;
    if (!fireteam__read_number(object, key, 0, high, &number)) return false;
    *whole = (int)number;
    return *whole == number;
}

static inline const fireteam__json *fireteam__list(const fireteam__json *object, const char *key) {
    return fireteam__json_get(object, key, FIRETEAM__ARRAY);
}

static inline bool fireteam__read_numbers(const fireteam__json *list, int count, double low,
                                          double high, double *numbers) {
    if (!list || list->kind != FIRETEAM__ARRAY || list->count != count) return false;
    for (const fireteam__json *item = list->first; item; item = item->next) {
        if (item->kind != FIRETEAM__NUMBER || item->number < low || item->number > high)
            return false;
        *numbers++ = item->number;
    }
    return true;
}

/* Reads a list of `count` rows of `size` numbers each. The rows go `stride` bytes apart. */
static inline bool fireteam__read_rows(const fireteam__json *list, int count, int size, double low,
                                       double high, void *rows, size_t stride) {
    if (!list || list->kind != FIRETEAM__ARRAY || list->count != count) return false;
    char *row = (char *)rows;
    for (const fireteam__json *item = list->first; item; item = item->next, row += stride)
        if (!fireteam__read_numbers(item, size, low, high, (double *)(void *)row)) return false;
    return true;
}

static inline bool fireteam__read_shares(const fireteam__json *list, int roles, double *shares) {
    double total = 0;
    if (!fireteam__read_numbers(list, roles, 0, 1, shares)) return false;
    for (int role = 0; role < roles; role++) total += shares[role];
    return fabs(total - 1) < 1e-9;
}

static inline bool fireteam__read_names(const fireteam__json *list, const char **names) {
    if (!list || list->count > FIRETEAM_MAX_NAMES) return false;
    for (const fireteam__json *item = list->first; item; item = item->next) {
        if (item->kind != FIRETEAM__STRING) return false;
        *names++ = item->text;
    }
    return true;
}

static inline bool fireteam__read_game(const fireteam__json *game,
                                       fireteam__stored_options *stored) {
    fireteam_learner_options *options = &stored->options;
    const char **roles = stored->names[0], **states = stored->names[1],
               **scoring = stored->names[2];
    const char **good = stored->names[3], **bad = stored->names[4];
    options->roles = roles;
    options->states = states;
    options->scoring = scoring;
    options->good_events = good;
    options->bad_events = bad;
    options->order_delay = fireteam__json_get_number(game, "order_delay");
    const fireteam__json *events = fireteam__json_get(game, "events", FIRETEAM__OBJECT);
    if (!events || events->count > FIRETEAM_MAX_NAMES) return false;
    for (const fireteam__json *event = events->first; event; event = event->next) {
        if (fabs(event->number) != 1) return false;
        *(event->number > 0 ? good++ : bad++) = event->key;
    }
    return fireteam__read_names(fireteam__list(game, "roles"), roles) &&
           fireteam__read_names(fireteam__list(game, "states"), states) &&
           fireteam__read_names(fireteam__list(game, "scoring"), scoring);
}

/* Reads "least" or "most", and gives `usual` to each role that it leaves out. */
static inline bool fireteam__read_limits(const fireteam__json *file, const char *key,
                                         const char *const *roles, int usual, int *counts) {
    const fireteam__json *limits = fireteam__json_get(file, key, FIRETEAM__OBJECT);
    int found = 0;
    for (int role = 0; roles[role]; role++) {
        if (fireteam__read_whole(limits, roles[role], FIRETEAM_MAX_TEAM_SIZE, &counts[role]))
            found++;
        else counts[role] = usual;
    }
    return limits ? found == limits->count : !fireteam__json_member(file, key);
}

/* A seed too large for 64 bits becomes a smaller one that gives the same draws. */
static inline bool fireteam__read_seed(const fireteam__json *number, uint64_t *seed) {
    if (!number || number->text[strspn(number->text, "0123456789")]) return false;
    for (const char *digit = number->text; *digit; digit++) {
        uint64_t value = (uint64_t)(*digit - '0');
        *seed =
            (*seed > (UINT64_MAX - value) / 10 ? *seed % FIRETEAM__MODULUS : *seed) * 10 + value;
    }
    return true;
}

/* `stored` must start as zeros. */
static inline bool fireteam__read_options(const fireteam__json *file,
                                          fireteam__stored_options *stored) {
    fireteam_learner_options *options = &stored->options;
    const fireteam__json *settings = fireteam__json_get(file, "settings", FIRETEAM__OBJECT);
    const fireteam__json *first = fireteam__json_get(file, "first_split", FIRETEAM__OBJECT);
    if (!fireteam__read_game(fireteam__json_get(file, "game", FIRETEAM__OBJECT), stored))
        return false;
    for (const struct fireteam__setting *each = fireteam__settings; each->name; each++) {
        *fireteam__setting_in(options, each) = fireteam__json_get_number(settings, each->name);
        bool is_off = fireteam__json_get(settings, each->name, FIRETEAM__NULL) != NULL;
        if (fireteam__is_nan(*fireteam__setting_in(options, each)) && !is_off) return false;
    }
    const fireteam__json *given = fireteam__json_member(file, "first_split");
    if (!first && given && given->kind != FIRETEAM__NULL) return false;
    for (int role = 0; options->roles[role]; role++) {
        double weight = fireteam__json_get_number(first, options->roles[role]);
        stored->first_split[role] = fireteam__is_nan(weight) ? 0 : weight;
    }
    options->first_split = first ? stored->first_split : NULL;
    options->least = stored->least;
    options->most = stored->most;
    return fireteam__read_limits(file, "least", options->roles, 0, stored->least) &&
           fireteam__read_limits(file, "most", options->roles, FIRETEAM_MAX_TEAM_SIZE,
                                 stored->most) &&
           fireteam__read_whole(file, "team_size", FIRETEAM_MAX_TEAM_SIZE, &options->team_size) &&
           fireteam__read_seed(fireteam__json_get(file, "seed", FIRETEAM__NUMBER), &options->seed);
}

static inline bool fireteam__read_regression(const fireteam__json *stored,
                                             fireteam__regression *regression) {
    int size = regression->size;
    return fireteam__read_rows(fireteam__list(stored, "covariance"), size, size, -1e6, 1e6,
                               regression->covariance, sizeof regression->covariance[0]) &&
           fireteam__read_numbers(fireteam__list(stored, "results"), size, -1e6, 1e6,
                                  regression->results) &&
           fireteam__read_numbers(fireteam__list(stored, "stalls"), size, -1e6, 1e6,
                                  regression->stalls) &&
           fireteam__is_sound(*regression);
}

static inline bool fireteam__read_waiting(const fireteam__json *stored,
                                          fireteam__beliefs *beliefs) {
    fireteam__waiting *waiting = &beliefs->waiting[beliefs->waiting_count++];
    const fireteam__json *stalled = fireteam__json_get(stored, "stalled", FIRETEAM__BOOLEAN);
    const fireteam__json *forecasts = fireteam__json_member(stored, "forecasts");
    waiting->stalled = stalled && stalled->number > 0;
    waiting->has_forecasts = forecasts != NULL;
    return stalled && fireteam__read_whole(stored, "state", beliefs->states - 1, &waiting->state) &&
           (!forecasts || fireteam__read_numbers(forecasts, 2, -1e6, 1e6, waiting->forecasts)) &&
           fireteam__read_shares(fireteam__list(stored, "shares"), beliefs->roles,
                                 waiting->shares) &&
           fireteam__read_number(stored, "result", -1e6, 1e6, &waiting->result) &&
           fireteam__read_number(stored, "claim", 0, 1, &waiting->claim);
}

static inline bool fireteam__read_holding(const fireteam__json *stored, int states,
                                          fireteam__holding *holding) {
    return fireteam__read_regression(fireteam__json_get(stored, "regression", FIRETEAM__OBJECT),
                                     &holding->regression) &&
           fireteam__read_numbers(fireteam__list(stored, "usual"), states, -1e6, 1e6,
                                  holding->usual) &&
           fireteam__read_numbers(fireteam__list(stored, "visits"), states, 0, 1e15,
                                  holding->visits) &&
           fireteam__read_number(stored, "claimed", 0, 1e15, &holding->claimed) &&
           fireteam__read_number(stored, "confirmed", -1e15, 1e15, &holding->confirmed);
}

static inline bool fireteam__read_best(const fireteam__json *list, fireteam__beliefs *beliefs) {
    int state = 0;
    if (list->kind != FIRETEAM__ARRAY || list->count != beliefs->states) return false;
    for (const fireteam__json *item = list->first; item; item = item->next)
        if (!fireteam__read_shares(item, beliefs->roles, beliefs->stated_best[state++]))
            return false;
    beliefs->has_stated_best = true;
    return true;
}

static inline bool fireteam__read_old_sums(const fireteam__json *stored, fireteam__beliefs *beliefs,
                                           const fireteam_learner_options *options) {
    const fireteam__json *products = fireteam__list(stored, "products");
    fireteam__conversion *work = FIRETEAM__NEW(fireteam__conversion, 0);
    fireteam__old_sums *sums = work->sums;
    int states = beliefs->states, size = 1 + 2 * beliefs->roles;
    bool sound = products && products->count == states &&
                 fireteam__read_rows(fireteam__list(stored, "chain"), states, states + 2, 0, 1e15,
                                     sums->chain, sizeof *sums) &&
                 fireteam__read_rows(fireteam__list(stored, "credits"), states, size, -1e15, 1e15,
                                     sums->credits, sizeof *sums) &&
                 fireteam__read_rows(fireteam__list(stored, "stalls"), states, size, -1e15, 1e15,
                                     sums->stalls, sizeof *sums) &&
                 fireteam__read_number(stored, "owed", -1e15, 1e15, &beliefs->owed);
    for (const fireteam__json *item = sound ? products->first : NULL; item; item = item->next) {
        sound = sound && fireteam__read_rows(item, size, size, -1e15, 1e15, sums->products,
                                             sizeof sums->products[0]);
        sums++;
    }
    sound = sound && fireteam__convert(work, beliefs, options);
    beliefs->owed = fireteam__clamp(beliefs->owed, FIRETEAM__MOST_OWED);
    free(work);
    return sound;
}

static inline bool fireteam__read_beliefs(const fireteam__json *stored,
                                          fireteam__beliefs *beliefs) {
    const fireteam__json *regressions = fireteam__list(stored, "regressions"), *item;
    const fireteam__json *waiting = fireteam__list(stored, "waiting");
    const fireteam__json *shared = fireteam__json_get(stored, "shared", FIRETEAM__OBJECT);
    const fireteam__json *holding = fireteam__json_member(stored, "holding");
    const fireteam__json *best = fireteam__json_member(stored, "best");
    int states = beliefs->states, state = 0;
    if (!regressions || regressions->count != states || !waiting ||
        waiting->count >= FIRETEAM__HORIZON)
        return false;
    for (item = regressions->first; item; item = item->next)
        if (!fireteam__read_regression(item, &beliefs->regressions[state++])) return false;
    for (item = waiting->first; item; item = item->next)
        if (!fireteam__read_waiting(item, beliefs)) return false;
    return (!beliefs->shared || fireteam__read_regression(shared, beliefs->shared)) &&
           (!holding || fireteam__read_holding(holding, states, &beliefs->holding)) &&
           (!best || fireteam__read_best(best, beliefs)) &&
           fireteam__read_numbers(fireteam__list(stored, "values"), states, 0, 1,
                                  beliefs->values) &&
           fireteam__read_numbers(fireteam__list(stored, "visits"), states, 0, 1e15,
                                  beliefs->visits) &&
           fireteam__read_number(stored, "judged", 0, 1e15, &beliefs->judged) &&
           fireteam__read_number(stored, "variance", 0, 1e12, &beliefs->variance) &&
           fireteam__read_number(stored, "slump", -1e6, 1e6, &beliefs->slump) &&
           fireteam__read_number(stored, "form", 0, 1, &beliefs->form) &&
           fireteam__read_number(stored, "owed", -1e6, 1e6, &beliefs->owed);
}

static inline bool fireteam__restore(const fireteam__json *file, fireteam_learner *learner) {
    const fireteam__json *learned = fireteam__json_get(file, "learned", FIRETEAM__OBJECT);
    double decisions;
    if (!fireteam__read_number(file, "decisions", 0, 1e15, &decisions)) return false;
    learner->decisions = (uint64_t)decisions;
    return fireteam__json_has_format(file) &&
           fireteam__find_state(learner, fireteam__json_get_text(file, "state"), &learner->state,
                                NULL) &&
           fireteam__read_number(file, "since", -DBL_MAX, DBL_MAX, &learner->since) &&
           fireteam__read_shares(fireteam__list(file, "shares"), learner->limits.roles,
                                 learner->shares) &&
           (fireteam__json_member(learned, "chain")
                ? fireteam__read_old_sums(learned, &learner->beliefs, &learner->options)
                : fireteam__read_beliefs(learned, &learner->beliefs));
}

/* What was learned is kept by position, so it is only of use with the same roles and states. */
static inline bool fireteam__check_same(const char *what, const char *const *saved,
                                        const char *const *wanted, fireteam_error *error) {
    bool same = fireteam__count(saved) == fireteam__count(wanted);
    for (int at = 0; same && saved[at]; at++) same = strcmp(saved[at], wanted[at]) == 0;
    return same ||
           fireteam__fail(error, "it was saved with other %s, or with them in another order", what);
}

static inline fireteam_learner *fireteam__read_learner(const fireteam__json *file,
                                                       const fireteam_learner_options *options,
                                                       fireteam_error *error) {
    const char *kind = fireteam__json_get_text(file, "learner");
    if (!fireteam__json_check_format(file, FIRETEAM__LEARNER_FORMAT, error)) return NULL;
    if (*kind && strcmp(kind, "bayes") != 0) {
        fireteam__fail(error, "this is a '%s' learner, and only a 'bayes' one fits here", kind);
        return NULL;
    }
    fireteam__stored_options stored;
    memset(&stored, 0, sizeof stored);
    fireteam_learner *learner = *kind && fireteam__read_options(file, &stored)
                                    ? fireteam_learner_new(&stored.options, NULL)
                                    : NULL;
    bool sound = learner && fireteam__restore(file, learner);
    if (sound && !options) return learner;
    fireteam_learner_free(learner);
    if (!sound) {
        fireteam__fail(error, "this is not a saved learner, or it is damaged");
        return NULL;
    }
    /* The file is sound, so a fault from here on lies in the options. */
    if (!fireteam__check_same("roles", stored.options.roles, options->roles, error) ||
        !fireteam__check_same("states", stored.options.states, fireteam__completed(options).states,
                              error))
        return NULL;
    learner = fireteam_learner_new(options, error);
    if (learner) fireteam__restore(file, learner);
    return learner;
}

/* Reads a learner from JSON, or gives NULL. It is where it was, in the middle of its match. If
 * `options` is not NULL, they replace the saved ones, and must have the same roles and states. */
static inline fireteam_learner *fireteam_learner_parse(const char *text,
                                                       const fireteam_learner_options *options,
                                                       fireteam_error *error) {
    fireteam__json *file = fireteam__json_parse(text, error);
    fireteam_learner *learner = file ? fireteam__read_learner(file, options, error) : NULL;
    fireteam__json_free(file);
    return learner;
}

/* Reads a learner from a file, as fireteam_learner_parse does from text. */
static inline fireteam_learner *fireteam_learner_load(const char *path,
                                                      const fireteam_learner_options *options,
                                                      fireteam_error *error) {
    char *text = fireteam__read_file(path, error);
    fireteam_learner *learner = text ? fireteam_learner_parse(text, options, error) : NULL;
    if (!learner) fireteam__fail_at(error, path);
    free(text);
    return learner;
}
