/* Which input actions (Left, Jump) are held or were pressed. `team` is the team of whatever would
 * respond: input from an act that names another team does not count. Whose turn it is, is the
 * component's business. */
#pragma once

#include "engine/world/content.h"

typedef struct {
  Text action, team;
  int32_t since, until; /* the first and last frame for which it is down */
  Cause cause;          /* the act that put it down */
} HeldInput;

/* Where these find an input down, game_explain takes its act for the cause of what follows. */
bool input_is_held(const Game *game, Text action, Text team);
bool input_was_pressed(const Game *game, Text action, Text team); /* it went down in this frame */

static inline bool input_is_direction(Text action) {
  return action >= TEXT_LEFT && action <= TEXT_DOWN;
}

/* From Left, Right, Up and Down: each axis is -1, 0 or 1. */
Vec2 input_direction(const Game *game, Text team);

/* Lets go of it for everyone, so that one press does one thing. */
void input_consume(Game *game, Text action);

/* The built-in input actions, and then the project's. */
size_t input_count(const Content *content);
Text input_at(const Content *content, size_t index);

/* A built-in input action or one of the project's, as it is properly spelled; 0 if there is none.
 */
Text input_find(const Texts *texts, const Content *content, const char *name, Error *error);
