/* Loading a playbook, and saving and restoring what its learner has learned. */

#include "playbook.h"

#define FIRETEAM__PLAYBOOK_FORMAT 1
#define FIRETEAM__NOT_A_PLAYBOOK                                                                   \
    "this is not a playbook, or it is damaged; write one with fireteam export"
#define FIRETEAM__NOT_SAVED "this is not a saved playbook learner, or it is damaged"

/* Reads a number from 0 to 1, or null as NaN. */
static inline bool fireteam__read_share(const fireteam__json *value, double *share) {
    if (!value) return false;
    *share = value->kind == FIRETEAM__NUMBER ? value->number : fireteam__nan();
    return value->kind == FIRETEAM__NULL || fireteam__is_within(*share, 0, 1);
}

/* The position of the play of this name, or -1. */
static inline int fireteam__find_play(const fireteam_playbook *playbook, const char *name) {
    for (int at = 0; at < FIRETEAM_MAX_PLAYS && playbook->plays[at].name; at++)
        if (strcmp(playbook->plays[at].name, name) == 0) return at;
    return -1;
}

/* Adds a play to the playbook, and its row to the table. */
static inline bool fireteam__read_play(const fireteam__json *entry,
                                       const fireteam_language *language,
                                       fireteam_playbook *playbook, fireteam__win_table *table,
                                       fireteam_error *error) {
    const char *name = fireteam__json_get_text(entry, "name");
    const char *about = fireteam__json_get_text(entry, "about");
    const fireteam__json *wins = fireteam__json_get(entry, "wins", FIRETEAM__ARRAY);
    if (!*name || !wins || wins->count != table->opponents)
        return fireteam__fail(error, FIRETEAM__NOT_A_PLAYBOOK);
    double *share = table->wins[table->plays];
    for (const fireteam__json *item = wins->first; item; item = item->next)
        if (!fireteam__read_share(item, share++))
            return fireteam__fail(error, FIRETEAM__NOT_A_PLAYBOOK);
    if (fireteam__find_play(playbook, name) >= 0)
        return fireteam__fail(error, "play '%.100s': it is there twice", name);
    fireteam_playbook_play *play = &playbook->plays[table->plays++];
    play->name = fireteam__copy(name, strlen(name));
    play->about = fireteam__copy(about, strlen(about));
    play->team = fireteam__read_team(fireteam__json_get(entry, "team", FIRETEAM__OBJECT), language,
                                     language->team_size, error);
    char place[120];
    snprintf(place, sizeof place, "play '%.100s'", name);
    return play->team || fireteam__fail_at(error, place);
}

static inline bool fireteam__read_score_range(const fireteam__json *file,
                                              fireteam_playbook *playbook) {
    const fireteam__json *ends = fireteam__json_member(file, "score_range");
    if (!ends || ends->kind == FIRETEAM__NULL) return true;
    if (ends->kind != FIRETEAM__ARRAY || ends->count != 2) return false;
    const fireteam__json *low = ends->first, *high = low->next;
    playbook->lowest_score = low->number;
    playbook->score_width = high->number - low->number;
    return low->kind == FIRETEAM__NUMBER && high->kind == FIRETEAM__NUMBER &&
           playbook->score_width > 0 && fireteam__is_finite(playbook->score_width);
}

static inline bool fireteam__read_playbook(const fireteam__json *file,
                                           const fireteam_language *language,
                                           fireteam_playbook *playbook, fireteam_error *error) {
    const fireteam__json *plays = fireteam__json_get(file, "plays", FIRETEAM__ARRAY);
    const fireteam__json *opponents = fireteam__json_get(file, "opponents", FIRETEAM__ARRAY);
    if (plays && !fireteam__json_check_format(file, FIRETEAM__PLAYBOOK_FORMAT, error)) return false;
    if (!plays || !plays->count || plays->count > FIRETEAM_MAX_PLAYS || !opponents ||
        opponents->count > FIRETEAM__MAX_OPPONENTS || !fireteam__read_score_range(file, playbook) ||
        !fireteam__json_has_format(file))
        return fireteam__fail(error, FIRETEAM__NOT_A_PLAYBOOK);
    fireteam__win_table *table = FIRETEAM__NEW(fireteam__win_table, 0);
    table->opponents = opponents->count;
    bool sound = true;
    for (const fireteam__json *entry = plays->first; sound && entry; entry = entry->next)
        sound = fireteam__read_play(entry, language, playbook, table, error);
    if (sound) fireteam__begin_play_beliefs(&playbook->first, table);
    free(table);
    return sound;
}

static inline bool fireteam__check_playbook_options(fireteam_playbook_options options,
                                                    fireteam_error *error) {
    if (!fireteam__is_nan(options.target_share) && !fireteam__is_within(options.target_share, 0, 1))
        return fireteam__fail(error, "target_share: should be from 0 to 1");
    return fireteam__is_within(options.variety, 0, 1) ||
           fireteam__fail(error, "variety: should be from 0 to 1");
}

/* Reads what `fireteam export playbook.toml --to json` wrote. Gives NULL if that is damaged, or
 * uses a word that the game lacks. `options` may be NULL. */
static inline fireteam_playbook *fireteam_playbook_parse(const char *text,
                                                         const fireteam_language *language,
                                                         const fireteam_playbook_options *options,
                                                         fireteam_error *error) {
    fireteam_playbook *playbook = FIRETEAM__NEW(fireteam_playbook, 0);
    playbook->options = options ? *options : fireteam_playbook_defaults();
    fireteam__json *file = fireteam__json_parse(text, error);
    bool sound = file && fireteam__check_playbook_options(playbook->options, error) &&
                 fireteam__read_playbook(file, language, playbook, error);
    fireteam__json_free(file);
    if (sound) return playbook;
    fireteam_playbook_free(playbook);
    return NULL;
}

/* Reads a playbook from a file, as fireteam_playbook_parse does from text. */
static inline fireteam_playbook *fireteam_playbook_load(const char *path,
                                                        const fireteam_language *language,
                                                        const fireteam_playbook_options *options,
                                                        fireteam_error *error) {
    char *text = fireteam__read_file(path, error);
    fireteam_playbook *playbook =
        text ? fireteam_playbook_parse(text, language, options, error) : NULL;
    if (!playbook) fireteam__fail_at(error, path);
    free(text);
    return playbook;
}

/* What it has learned, as JSON for a saved game of your own. Free the text afterwards. */
static inline char *fireteam_playbook_to_json(const fireteam_playbook *playbook) {
    fireteam__buffer out = {NULL, 0, 0};
    fireteam__append(&out, "{\"learner\":\"playbook\"");
    fireteam__write_member(&out, "format", FIRETEAM__PLAYBOOK_FORMAT);
    fireteam__write_member(&out, "decisions", (double)playbook->decisions);
    fireteam__write_member(&out, "owed", playbook->owed);
    fireteam__append(&out, ",\"calls\":[");
    for (size_t at = 0; at < playbook->call_count; at++) {
        fireteam__call call = playbook->calls[at];
        fireteam__write_comma(&out);
        fireteam__append(&out, "{\"state\":");
        fireteam__write_string(&out, call.state->name);
        fireteam__write_key(&out, "play");
        fireteam__write_string(&out, playbook->plays[call.play].name);
        fireteam__write_key(&out, "result");
        if (fireteam__is_nan(call.result)) fireteam__append(&out, "null");
        else fireteam__write_number(&out, call.result);
        fireteam__append(&out, "}");
    }
    fireteam__append(&out, "]}\n");
    return out.text;
}

/* Writes that JSON to a file. */
static inline bool fireteam_playbook_save(const fireteam_playbook *playbook, const char *path,
                                          fireteam_error *error) {
    char *text = fireteam_playbook_to_json(playbook);
    bool saved = fireteam__write_file(path, text, error);
    free(text);
    return saved;
}

static inline bool fireteam__check_saved_calls(const fireteam__json *file, fireteam_error *error) {
    bool sound = strcmp(fireteam__json_get_text(file, "learner"), "playbook") == 0;
    if (sound && !fireteam__json_check_format(file, FIRETEAM__PLAYBOOK_FORMAT, error)) return false;
    const fireteam__json *calls = fireteam__json_get(file, "calls", FIRETEAM__ARRAY);
    double decisions = fireteam__json_get_number(file, "decisions"), result;
    sound = sound && calls && fireteam__json_has_format(file) &&
            fireteam__is_within(decisions, 0, 1e15) && decisions <= floor(decisions) &&
            fireteam__is_within(fireteam__json_get_number(file, "owed"), -FIRETEAM__MOST_WINS_OWED,
                                FIRETEAM__MOST_WINS_OWED);
    for (const fireteam__json *call = sound ? calls->first : NULL; sound && call; call = call->next)
        sound = fireteam__json_get(call, "state", FIRETEAM__STRING) &&
                fireteam__json_get(call, "play", FIRETEAM__STRING) &&
                fireteam__read_share(fireteam__json_member(call, "result"), &result);
    return sound || fireteam__fail(error, FIRETEAM__NOT_SAVED);
}

/* Adds those of a sound file's calls that have a result, or else those that have none. */
static inline void fireteam__add_saved_calls(fireteam_playbook *playbook,
                                             const fireteam__json *file, bool are_finished) {
    const fireteam__json *entry = fireteam__json_get(file, "calls", FIRETEAM__ARRAY)->first;
    for (; entry; entry = entry->next) {
        int play = fireteam__find_play(playbook, fireteam__json_get_text(entry, "play"));
        fireteam__call call = {NULL, play, fireteam__json_get_number(entry, "result")};
        if (play < 0 || fireteam__is_nan(call.result) == are_finished) continue;
        call.state = fireteam__play_state_of(playbook, fireteam__json_get_text(entry, "state"));
        fireteam__add_call(playbook, call);
    }
}

/* Goes on from what fireteam_playbook_to_json gave, with this playbook and its options. Rounds of
 * a play that the playbook now lacks are left out. */
static inline bool fireteam_playbook_restore_json(fireteam_playbook *playbook, const char *text,
                                                  fireteam_error *error) {
    fireteam__json *file = fireteam__json_parse(text, error);
    bool sound = file && fireteam__check_saved_calls(file, error);
    if (sound) {
        playbook->decisions = (uint64_t)fireteam__json_get_number(file, "decisions");
        playbook->owed = fireteam__json_get_number(file, "owed");
        playbook->call_count = 0;
        fireteam__add_saved_calls(playbook, file, true);
        fireteam__add_saved_calls(playbook, file, false);
        fireteam__replay_calls(playbook);
    }
    fireteam__json_free(file);
    return sound;
}

/* Reads a file, as fireteam_playbook_restore_json does text. */
static inline bool fireteam_playbook_restore(fireteam_playbook *playbook, const char *path,
                                             fireteam_error *error) {
    char *text = fireteam__read_file(path, error);
    bool restored = text && fireteam_playbook_restore_json(playbook, text, error);
    free(text);
    return restored || fireteam__fail_at(error, path);
}
