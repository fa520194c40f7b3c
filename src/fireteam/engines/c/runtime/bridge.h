/* The bridge, over which fireteam has this game play the teams that it wants scored. It is compiled
 * only if FIRETEAM_BRIDGE is defined, so a game that you ship has none of it. */

#include "trace.h"

#ifdef FIRETEAM_BRIDGE

/* One game to play. */
typedef struct {
    const fireteam_team *team;
    unsigned long
        seed; /* Take all that is random from this, and keep nothing from the last game. */
    int team_size;
    bool watch; /* If true, a person is watching, so play at normal speed. */
    fireteam__buffer measures;
    const fireteam_team *fireteam__opponent;
    bool fireteam__ignores_opponent;
} fireteam_request;

/* The other side's team, or NULL if game.toml has no opponent. The score is the first team's. */
static inline const fireteam_team *fireteam_opponent(fireteam_request *request) {
    request->fireteam__ignores_opponent = false;
    return request->fireteam__opponent;
}

#define FIRETEAM__MAX_TRACE 1e6

/* Plays one game and gives its score. Higher is better. */
typedef double fireteam_play(fireteam_request *request, void *context);

#ifdef _WIN32
/* Microsoft's library deprecates getenv. */
FIRETEAM__WINDOWS(unsigned long) GetEnvironmentVariableA(const char *, char *, unsigned long);
#endif

/* Whether fireteam started this program. */
static inline bool fireteam_bridge_wanted(void) {
#ifdef _WIN32
    char value[2];
    return GetEnvironmentVariableA("FIRETEAM_BRIDGE", value, sizeof value) == 1 && *value == '1';
#else
    const char *value = getenv("FIRETEAM_BRIDGE");
    return value && strcmp(value, "1") == 0;
#endif
}

/* Ends an object, sends it as one marked line, and frees it. */
static inline void fireteam__send(fireteam__buffer *message) {
    printf("@fireteam %s}\n", message->text);
    fflush(stdout);
    free(message->text);
}

static inline fireteam__buffer fireteam__message(const char *type) {
    fireteam__buffer message = {NULL, 0, 0};
    fireteam__append(&message, "{\"type\":");
    fireteam__write_string(&message, type);
    return message;
}

static inline void fireteam__send_error(const fireteam_error *error) {
    fireteam__buffer message = fireteam__message("error");
    fireteam__write_key(&message, "message");
    fireteam__write_string(&message, error->message);
    fireteam__send(&message);
}

/* JSON has no NaN or infinity, so either one ends the program with an error that names it. */
static inline void fireteam__write_finite(fireteam__buffer *out, const char *name, double value) {
    if (!fireteam__is_finite(value)) {
        fireteam_error error;
        fireteam__fail(&error, "'%s' should be a finite number, not %g", name, value);
        fireteam__send_error(&error);
        exit(EXIT_FAILURE);
    }
    fireteam__write_member(out, name, value);
}

/* A search that went on would tune a tree that is never played, so this ends the program. */
static inline void fireteam__refuse_agent(int agent, int size, const char *class_name) {
    fireteam_error error;
    const char *no_agent = size ? "there is no agent %d; agents count from 1 to %d"
                                : "there is no agent %d; agents count from 1";
    const char *cure = "give a name from [[team.classes]], in lower case";
    if (class_name) fireteam__fail(&error, "the team has no class '%s'; %s", class_name, cure);
    else fireteam__fail(&error, no_agent, agent, size);
    fireteam__send_error(&error);
    exit(EXIT_FAILURE);
}

/* Reports a number beside the score. Give the same names in every game. */
static inline void fireteam_measure(fireteam_request *request, const char *name, double value) {
    fireteam__write_finite(&request->measures, name, value);
}

static inline void fireteam__send_hello(const fireteam_language *language) {
    fireteam__buffer hello = fireteam__message("hello");
    fireteam__write_member(&hello, "protocol", 1);
    fireteam__append(&hello, ",\"features\":[\"trace\",\"opponent\",\"memory\"]");
    if (language->team_size > 0) fireteam__write_member(&hello, "team_size", language->team_size);
    fireteam__write_names(&hello, "actions", language->actions);
    fireteam__write_names(&hello, "conditions", language->conditions);
    fireteam__write_names(&hello, "numbers", language->numbers);
    fireteam__append(&hello, ",\"choices\":{");
    for (int kind = 0; kind < fireteam__count(language->choices); kind++) {
        char word[FIRETEAM__MAX_WORD];
        fireteam__word(language->choices[kind], 0, word);
        fireteam__write_key(&hello, word);
        fireteam__append(&hello, "[");
        for (int index = 1; fireteam__word(language->choices[kind], index, word); index++) {
            fireteam__write_comma(&hello);
            fireteam__write_string(&hello, word);
        }
        fireteam__append(&hello, "]");
    }
    fireteam__append(&hello, "}");
    fireteam__send(&hello);
}

static inline void fireteam__write_branches(fireteam__buffer *out, const fireteam_team *team) {
    fireteam__append(out, ",\"branches\":[");
    for (const fireteam__tree *tree = team->trees; tree < team->trees + team->tree_count; tree++) {
        fireteam__write_comma(out);
        fireteam__append(out, "[");
        for (int at = 0; at < tree->count; at++) {
            if (tree->nodes[at].operation != FIRETEAM__ACT) continue;
            fireteam__write_comma(out);
            fireteam__write_number(out, tree->nodes[at].fired);
        }
        fireteam__append(out, "]");
    }
    fireteam__append(out, "]");
}

static inline fireteam_team *fireteam__sent_team(const fireteam__json *data,
                                                 const fireteam_language *language, int size,
                                                 fireteam_error *error) {
    fireteam_team *team = fireteam__read_team(data, language, size, error);
    if (!team) return NULL;
    team->counting = true;
    team->refuse = fireteam__refuse_agent;
    return team;
}

static inline bool fireteam__answer(const fireteam__json *message,
                                    const fireteam_language *language, fireteam_play *play,
                                    void *context, fireteam_error *error) {
    double id = fireteam__json_get_number(message, "id");
    double seed = fireteam__json_get_number(message, "seed");
    double size = fireteam__json_get_number(message, "team_size");
    if (strcmp(fireteam__json_get_text(message, "type"), "play") != 0 || fireteam__is_nan(id) ||
        !fireteam__is_within(seed, 0, 4294967295.0) || !fireteam__is_within(size, 1, 1e6))
        return fireteam__fail(error, "this is not a request to play");
    const fireteam__json *ours = fireteam__json_get(message, "team", FIRETEAM__OBJECT);
    const fireteam__json *theirs = fireteam__json_get(message, "opponent", FIRETEAM__OBJECT);
    fireteam_team *team = fireteam__sent_team(ours, language, (int)size, error), *opponent = NULL;
    if (!team) return false;
    if (theirs && !(opponent = fireteam__sent_team(theirs, language, (int)size, error))) {
        fireteam_team_free(team);
        return fireteam__fail_at(error, "opponent");
    }
    double wanted = fireteam__json_get_number(message, "trace");
    int most = fireteam__is_within(wanted, 1, DBL_MAX) ? (int)fmin(wanted, FIRETEAM__MAX_TRACE) : 0;
    const fireteam__json *replay = fireteam__json_get(message, "replay", FIRETEAM__BOOLEAN);
    bool replayed = replay && replay->number > 0;
    fireteam__trace *trace =
        most ? fireteam__start_trace(language, most, replayed, team, opponent) : NULL;
    const fireteam__json *watch = fireteam__json_get(message, "watch", FIRETEAM__BOOLEAN);
    bool watched = watch && watch->number > 0;
    fireteam_request request = {
        team, (unsigned long)seed, (int)size, watched, {NULL, 0, 0}, opponent, opponent != NULL};
    fireteam__append(&request.measures, ",\"measures\":{");
    double score = play(&request, context);

    fireteam__buffer result = fireteam__message("result");
    fireteam__write_member(&result, "id", id);
    fireteam__write_finite(&result, "score", score);
    fireteam__append(&result, request.measures.text);
    fireteam__append(&result, "}");
    fireteam__write_branches(&result, team);
    if (trace) fireteam__end_trace(trace, &result);
    free(request.measures.text);
    fireteam_team_free(team);
    fireteam_team_free(opponent);
    if (request.fireteam__ignores_opponent) {
        free(result.text);
        return fireteam__fail(error, "game.toml has an opponent, and the game never asked for it; "
                                     "play the team that fireteam_opponent gives");
    }
    fireteam__send(&result);
    return true;
}

/* Reads a line of any length, and gives false at the end of the input. */
static inline bool fireteam__read_line(fireteam__buffer *line) {
    char chunk[4096];
    line->length = 0;
    while (fgets(chunk, sizeof chunk, stdin)) {
        fireteam__append(line, chunk);
        if (strchr(chunk, '\n')) break;
    }
    return line->length > 0;
}

/* Calls `play` for each game that fireteam asks for, until it has no more. `context` is passed on.
 * Gives a status for main to return. */
static inline int fireteam_serve(const fireteam_language *language, fireteam_play *play,
                                 void *context) {
    fireteam__buffer line = {NULL, 0, 0};
    fireteam_error error;
    bool sound = true;
    fireteam__send_hello(language);
    while (sound && fireteam__read_line(&line)) {
        fireteam__json *message = fireteam__json_parse(line.text, &error);
        sound = message && fireteam__answer(message, language, play, context, &error);
        fireteam__json_free(message);
    }
    if (!sound) fireteam__send_error(&error);
    free(line.text);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
