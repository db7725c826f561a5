/* Coverage: the parts of a project that a scene can lead to, and those that games have reached.
 * Each part has a key, which is the same in every game and every process. */
#pragma once

#include "engine/game/game.h"

/* A new object with an entry for each part, as `never` lists it, under its key. */
json_t *coverage_list(const Engine *engine, Content *content, const char *scene, json_t *start);

/* What one thread's games have reached. Zero is nothing. */
typedef struct {
  json_t *keys;
  Buffer key;
} Coverage;

void coverage_note(Coverage *coverage, const Game *game, const Reached *reached);
void coverage_note_scene(Coverage *coverage, const char *scene);

/* Takes what it has reached out of a list, and frees it. */
void coverage_end(Coverage *coverage, json_t *never);
