/* The rules. To add a word, put it in game.toml, in LANGUAGE and in the enum beside it, and then
 * give it a meaning in `think` or `act`. */

#include "harvest.h"

const fireteam_language LANGUAGE = {
    .actions = FIRETEAM_NAMES("mine", "attack(target)", "guard", "flee"),
    .choices = FIRETEAM_NAMES("target(nearest, leading)"),
    .conditions = FIRETEAM_NAMES("carrying", "raid", "closest_to_base"),
    .numbers = FIRETEAM_NAMES("health", "raiders", "raider_distance", "base_distance"),
    .team_size = AGENTS,
};
/* These follow the order of the lists above. Sensors are the conditions and then the numbers. */
enum { GO_MINE, ATTACK, GUARD, FLEE };
enum { NEAREST, LEADING };
enum { CARRYING, RAID, CLOSEST_TO_BASE, HEALTH, RAIDERS, RAIDER_DISTANCE, BASE_DISTANCE, SENSORS };

const Point BASE = {140, 180}, MINE = {400, 180};

/* Distances are in pixels, and rates are for each second. */
static const double AGENT_SPEED = 110, AGENT_RANGE = 90, AGENT_DAMAGE = 40, HEALING = 30;
static const double RAIDER_SPEED = 60, RAIDER_RANGE = 70, RAIDER_DAMAGE = 25, RAIDER_HEALTH = 50;
static const double REACH = 30, FAR = 1000, TICK = 1.0 / TICKS_PER_SECOND;
enum { TICKS_PER_DECISION = 3, TICKS_DOWN = 6 * TICKS_PER_SECOND };

/* A number from 0 up to 1, from a linear congruential generator. */
static double chance(Harvest *game) {
    game->random = game->random * 6364136223846793005u + 1442695040888963407u;
    return (double)(game->random >> 40) / (1 << 24);
}

static double distance(Point from, Point to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

/* Moves a unit toward a point, or away from it if the speed is negative. */
static void walk(Unit *unit, Point to, double speed) {
    double share = speed * TICK / fmax(distance(unit->at, to), 1);
    unit->at.x = fmin(fmax(unit->at.x + (to.x - unit->at.x) * share, 0), 640);
    unit->at.y = fmin(fmax(unit->at.y + (to.y - unit->at.y) * share, 0), 360);
}

/* The living unit that is nearest to a point, or NULL. */
static Unit *nearest(Unit *units, int count, Point to) {
    Unit *best = NULL;
    for (Unit *unit = units; unit < units + count; unit++)
        if (unit->health > 0 && (!best || distance(unit->at, to) < distance(best->at, to)))
            best = unit;
    return best;
}

/* Hurts the target and gives true, if there is one in range. */
static bool shoot(const Unit *unit, Unit *target, double range, double damage) {
    if (!target || distance(unit->at, target->at) > range) return false;
    target->health -= damage * TICK;
    return true;
}

static void send_wave(Harvest *game) {
    int left = 1 + (int)(chance(game) * 4);
    Point from = {200 + 400 * chance(game), chance(game) < 0.5 ? 0 : 360};
    for (Unit *raider = game->raiders; left && raider < game->raiders + MOST_RAIDERS; raider++)
        if (raider->health <= 0)
            *raider = (Unit){.at = {from.x + 24 * left--, from.y}, .health = RAIDER_HEALTH};
    game->next_wave = game->tick + (int)((5 + 5 * chance(game)) * TICKS_PER_SECOND);
}

/* Reads an agent's sensors, and asks its tree for an order. */
static void think(Harvest *game, const fireteam_team *team, int index) {
    Unit *agent = &game->agents[index], *raider = nearest(game->raiders, MOST_RAIDERS, agent->at);
    double sensors[SENSORS] = {
        [CARRYING] = agent->carrying,
        [RAID] = raider != NULL,
        [CLOSEST_TO_BASE] = agent == nearest(game->agents, AGENTS, BASE),
        [HEALTH] = agent->health,
        [RAIDER_DISTANCE] = raider ? distance(agent->at, raider->at) : FAR,
        [BASE_DISTANCE] = distance(agent->at, BASE),
    };
    for (int other = 0; other < MOST_RAIDERS; other++)
        sensors[RAIDERS] += game->raiders[other].health > 0;
    fireteam_set_time(team, (double)game->tick / TICKS_PER_SECOND);
    agent->order = fireteam_decide(team, index + 1, sensors); /* Agents count from 1. */
}

/* Carries out an agent's order for one tick. */
static void act(Harvest *game, Unit *agent) {
    Unit *raider = nearest(game->raiders, MOST_RAIDERS, agent->at);
    bool home = distance(agent->at, BASE) < REACH;
    switch (agent->order.action) {
    case GO_MINE:
        walk(agent, agent->carrying ? BASE : MINE, AGENT_SPEED);
        if (distance(agent->at, MINE) < REACH) agent->carrying = true;
        break;
    case ATTACK:
        if (agent->order.arguments[0].choice == LEADING)
            raider = nearest(game->raiders, MOST_RAIDERS, BASE);
        if (raider && !shoot(agent, raider, AGENT_RANGE, AGENT_DAMAGE))
            walk(agent, raider->at, AGENT_SPEED);
        break;
    case GUARD:
        if (!shoot(agent, raider, AGENT_RANGE, AGENT_DAMAGE) && !home)
            walk(agent, BASE, AGENT_SPEED);
        break;
    case FLEE:
        if (raider) walk(agent, raider->at, -AGENT_SPEED);
        break;
    }
    if (home) {
        agent->health = fmin(agent->health + HEALING * TICK, 100);
        game->delivered += agent->carrying;
        agent->carrying = false;
    }
}

/* A raider makes for the base, and shoots at agents on its way. */
static void raid(Harvest *game, Unit *raider) {
    Unit *agent = nearest(game->agents, AGENTS, raider->at);
    if (shoot(raider, agent, RAIDER_RANGE, RAIDER_DAMAGE) && agent->health <= 0) {
        agent->back_at = game->tick + TICKS_DOWN;
        game->downed++;
    }
    walk(raider, BASE, RAIDER_SPEED);
    if (distance(raider->at, BASE) < REACH) {
        raider->health = 0;
        game->stolen++;
    }
}

Harvest harvest_start(unsigned long seed) {
    Harvest game = {.random = seed};
    chance(&game); /* Nearby seeds give nearly the same first number. */
    game.next_wave = (int)(3 * TICKS_PER_SECOND * chance(&game));
    return game;
}

void harvest_step(Harvest *game, const fireteam_team *team) {
    if (game->tick == game->next_wave) send_wave(game);
    for (int index = 0; index < AGENTS; index++) {
        Unit *agent = &game->agents[index];
        bool arrives = agent->health <= 0 && game->tick == agent->back_at;
        if (arrives) *agent = (Unit){.at = {BASE.x, BASE.y + 24 * (index - 1)}, .health = 100};
        if (agent->health <= 0) {
            fireteam_remove(team, index + 1); /* Its allies no longer count on it. */
            continue;
        }
        if (arrives || game->tick % TICKS_PER_DECISION == 0) think(game, team, index);
        act(game, agent);
    }
    for (Unit *raider = game->raiders; raider < game->raiders + MOST_RAIDERS; raider++)
        if (raider->health > 0) raid(game, raider);
    game->tick++;
}
