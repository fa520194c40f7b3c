/* fireteam's runtime for C99 and C++. Include it wherever you need it, and link with -lm.
 *
 *     fireteam_team_load, fireteam_decide    Play a team that fireteam has evolved.
 *     fireteam_learner_new, and the rest     Adapt the team's roles during play.
 *     fireteam_playbook_load, and the rest   Choose among a few teams during play.
 *     fireteam_serve                         Let fireteam play, if FIRETEAM_BRIDGE is defined.
 *
 * Names with two underscores in a row are private, and so are the fields of teams, learners and
 * playbooks. */

#ifndef FIRETEAM_H
#define FIRETEAM_H

#include "team.h"
#include "loading.h"
#include "playbook_files.h"
#include "bridge.h"

/* The game's own code keeps its own flags. */
#if defined(__clang__)
#pragma float_control(pop)
#pragma clang diagnostic pop
#elif defined(__GNUC__)
#pragma GCC pop_options
#elif defined(_MSC_VER)
#pragma float_control(pop)
#endif

#endif
