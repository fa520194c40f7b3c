/* Answers each step of steps.json with the C runtime. */

#include "embedded.h"
#include "fireteam.h"

typedef const fireteam__json Json;

static fireteam_language language;
/* The team that decides is the one that was loaded, or that of the last play. */
static fireteam_team *loaded, *team;
static fireteam_playbook *playbook;
static fireteam_learner *learner;
static fireteam_error error;
static fireteam__buffer out;

static int whole(Json *step, const char *key) { return (int)fireteam__json_get_number(step, key); }

/* The list is good until this has been called sixteen more times. */
static const char *const *names(Json *step, const char *key) {
    static const char *lists[16][80];
    static int used;
    const char **list = lists[used++ % 16];
    int count = 0;
    for (Json *item = fireteam__json_get(step, key, FIRETEAM__ARRAY)->first; item;
         item = item->next)
        list[count++] = item->text;
    list[count] = NULL;
    return list;
}

static bool decide(Json *step) {
    double sensors[16];
    unsigned char *byte = (unsigned char *)sensors;
    for (Json *hex = fireteam__json_get(step, "sensors", FIRETEAM__ARRAY)->first; hex;
         hex = hex->next)
        for (int at = 0; at < 16; at += 2) sscanf(hex->text + at, "%2hhx", byte++);
    int agent = whole(step, "agent");
    const char *name = fireteam__json_get_text(step, "class");
    fireteam_decision decision = *name ? fireteam_decide_as(team, agent, sensors, name)
                                       : fireteam_decide(team, agent, sensors);
    if (decision.action == FIRETEAM_NO_ACTION && *name && agent > 0)
        return fireteam__fail(&error, "no class '%s'", name);
    if (decision.action == FIRETEAM_NO_ACTION)
        return fireteam__fail(&error, "there is no agent %d", agent);
    char word[FIRETEAM__MAX_WORD];
    fireteam__append(&out, "[");
    for (int at = 0; fireteam__word(language.actions[decision.action], at, word); at++) {
        int kind = fireteam__find_signature(language.choices, word);
        fireteam__write_comma(&out);
        if (kind >= 0)
            fireteam__word(language.choices[kind], decision.arguments[at - 1].choice + 1, word);
        if (at == 0 || kind >= 0) fireteam__write_string(&out, word);
        else fireteam__write_number(&out, decision.arguments[at - 1].number);
    }
    fireteam__append(&out, "]");
    return true;
}

/* The options are good until this is called again. */
static const fireteam_learner_options *options_of(Json *step) {
    static fireteam_learner_options options;
    static const char *good[8], *bad[8];
    static double first[16];
    static int least[16], most[16];
    Json *given = fireteam__json_get(step, "options", FIRETEAM__OBJECT);
    if (!given) return NULL;
    options = fireteam_learner_defaults();
    options.roles = names(given, "roles");
    options.team_size = whole(given, "team_size");
    for (Json *item = given->first; item; item = item->next) {
        if (item->kind == FIRETEAM__NULL) continue;
        if (!strcmp(item->key, "seed")) options.seed = (uint64_t)item->number;
        if (!strcmp(item->key, "order_delay")) options.order_delay = item->number;
        if (!strcmp(item->key, "states")) options.states = names(given, "states");
        if (!strcmp(item->key, "scoring")) options.scoring = names(given, "scoring");
        for (const struct fireteam__setting *each = fireteam__settings; each->name; each++)
            if (!strcmp(item->key, each->name))
                *fireteam__setting_in(&options, each) = item->number;
        if (!strcmp(item->key, "least") &&
            fireteam__read_limits(given, "least", options.roles, 0, least))
            options.least = least;
        if (!strcmp(item->key, "most") &&
            fireteam__read_limits(given, "most", options.roles, FIRETEAM_MAX_TEAM_SIZE, most))
            options.most = most;
        if (!strcmp(item->key, "first_split")) {
            options.first_split = memset(first, 0, sizeof first);
            for (Json *role = item->first; role; role = role->next)
                first[fireteam__find(options.roles, role->key)] = role->number;
        }
        if (!strcmp(item->key, "events")) {
            options.good_events = memset(good, 0, sizeof good);
            options.bad_events = memset(bad, 0, sizeof bad);
            for (Json *event = item->first; event; event = event->next) {
                const char **list = event->number > 0 ? good : bad;
                list[fireteam__count(list)] = event->key;
            }
        }
    }
    return &options;
}

static bool replace_learner(fireteam_learner *made) {
    if (!made) return false;
    fireteam_learner_free(learner);
    learner = made;
    return true;
}

static bool ask_learner(Json *step, const char *verb, const char *path) {
    const char *state = fireteam__json_get_text(step, "state");
    double time = fireteam__json_get_number(step, "time"),
           result = fireteam__json_get_number(step, "result");
    if (!strcmp(verb, "new_learner"))
        return replace_learner(fireteam_learner_new(options_of(step), &error));
    if (!strcmp(verb, "load_learner"))
        return replace_learner(fireteam_learner_load(path, options_of(step), &error));
    if (!strcmp(verb, "save")) return fireteam_learner_save(learner, path, &error);
    if (!strcmp(verb, "start")) return fireteam_learner_start(learner, state, time, &error);
    if (!strcmp(verb, "end_round"))
        return fireteam_learner_end_round(learner, result, state, &error);
    if (!strcmp(verb, "tell"))
        return fireteam_learner_tell(learner, fireteam__json_get_text(step, "event"), state, time,
                                     &error);
    if (!strcmp(verb, "give_up")) return fireteam_learner_give_up(learner, time, &error);
    if (!strcmp(verb, "set_team_size"))
        return fireteam_learner_set_team_size(learner, whole(step, "agents"), &error);
    int counts[FIRETEAM_MAX_ROLES];
    bool done = !strcmp(verb, "split")
                    ? fireteam_learner_split(learner, whole(step, "agents"), counts, &error)
                    : fireteam_learner_best_split(learner, state, counts, &error);
    if (!done) return false;
    fireteam__append(&out, "[");
    for (int role = 0; role < learner->limits.roles; role++) {
        fireteam__write_comma(&out);
        fireteam__write_number(&out, counts[role]);
    }
    fireteam__append(&out, "]");
    return true;
}

static bool replace_playbook(Json *step, const char *path) {
    fireteam_playbook_options options = fireteam_playbook_defaults();
    Json *given = fireteam__json_get(step, "options", FIRETEAM__OBJECT);
    for (Json *item = given->first; item; item = item->next) {
        if (!strcmp(item->key, "seed")) options.seed = (uint64_t)item->number;
        if (!strcmp(item->key, "target_share")) options.target_share = item->number;
        if (!strcmp(item->key, "variety")) options.variety = item->number;
    }
    fireteam_playbook *made =
        *path ? fireteam_playbook_load(path, &language, &options, &error)
              : fireteam_playbook_parse(embedded_playbook, &language, &options, &error);
    if (!made) return false;
    fireteam_playbook_free(playbook);
    playbook = made;
    return true;
}

static bool ask_playbook(Json *step, const char *verb, const char *path) {
    const char *state = fireteam__json_get_text(step, "state");
    double result = fireteam__json_get_number(step, "result"), rates[FIRETEAM_MAX_PLAYS];
    if (!strcmp(verb, "load_playbook") || !strcmp(verb, "parse_playbook"))
        return replace_playbook(step, path);
    if (!strcmp(verb, "end_play")) return fireteam_playbook_end_round(playbook, result, &error);
    if (!strcmp(verb, "save_playbook")) return fireteam_playbook_save(playbook, path, &error);
    if (!strcmp(verb, "restore")) return fireteam_playbook_restore(playbook, path, &error);
    if (!strcmp(verb, "choose")) {
        const fireteam_playbook_play *play =
            fireteam_playbook_choose(playbook, *state ? state : NULL);
        team = play->team;
        fireteam__write_string(&out, play->name);
        return true;
    }
    if (strcmp(verb, "win_rates") != 0) return ask_learner(step, verb, path);
    int plays = 0;
    while (fireteam_playbook_at(playbook, plays)) plays++;
    fireteam_playbook_win_rates(playbook, state, rates);
    fireteam__append(&out, "{");
    fireteam__write_numbers(&out, "rates", rates, plays);
    fireteam__append(&out, "}");
    return true;
}

static bool answer(Json *step) {
    const char *verb = fireteam__json_get_text(step, "do");
    const char *path = fireteam__json_get_text(step, "path");
    if (strcmp(verb, "language") == 0) {
        language = (fireteam_language){names(step, "actions"), names(step, "choices"),
                                       names(step, "conditions"), names(step, "numbers"),
                                       whole(step, "team_size")};
        return true;
    }
    if (strcmp(verb, "load_team") == 0) {
        fireteam_team_free(loaded);
        return (team = loaded = fireteam_team_load(path, &language, &error)) != NULL;
    }
    if (strcmp(verb, "decide") == 0) return decide(step);
    if (strcmp(verb, "remove") == 0) fireteam_remove(team, whole(step, "agent"));
    else if (strcmp(verb, "clear") == 0) fireteam_clear(team);
    else return ask_playbook(step, verb, path);
    return true;
}

int main(void) {
    char *text = fireteam__read_file("steps.json", NULL);
    fireteam__json *steps = fireteam__json_parse(text, NULL);
    for (Json *step = steps->first; step; step = step->next) {
        out.length = 0;
        if (!answer(step)) {
            fireteam__append(&out, "{\"error\":");
            fireteam__write_string(&out, error.message);
            fireteam__append(&out, "}");
        }
        printf("= %s\n", out.length ? out.text : "null");
    }
    fireteam__json_free(steps);
    free(text);
    return 0;
}
