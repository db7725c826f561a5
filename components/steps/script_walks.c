/* The walks that step scripts make worth offering: to whoever has something to say, and into each
 * Geometry that a step watches. */
#include <strings.h>

#include "components/movement/walks.h"
#include "components/steps/slot.h"

static void offer_watched_by(const Game *game, SceneScript script, Moves *moves) {
  const char *json = game_chars(game, script.steps);
  if (!strcasestr(json, "geometry")) return;
  Program program = {0};
  if (program_compile(&program, &step_table, game->texts, "", json, NULL))
    for (size_t i = 1; i < program.steps.count; i++) {
      const Step *step = &program.steps.items[i];
      if (step->type != STEP_CHECK_IF_ENTITY_IS_IN_GEOMETRY) continue;
      const CheckIfEntityIsInGeometryStep *keys = (const void *)step->keys;
      const char *name = game_chars(game, keys->geometry.name);
      bool is_own = strcasecmp(name, SELF_ENTITY) == 0;
      each_active (shape, game->world, TYPES(TYPE_GEOMETRY))
        if (is_own ? script_slots_of(game, shape->entity) != NULL
                   : lookup_fits(game->world, shape->entity, name))
          walks_offer(game, shape->entity, moves);
    }
  program_free(&program);
}

void script_walks_offer(const Game *game, Moves *moves) {
  if (!moves->walks || !moves->walker.slot) return;
  for (ScriptSlots *slots = script_slots_first(game); slots; slots = script_slots_next(game, slots))
    if (!script_is_null(game->texts, slots->on_interact))
      walks_offer(game, slots->base.entity, moves);
  array_each (script, &game->world->scripts) offer_watched_by(game, *script, moves);
  array_each (asset, &game->content->assets)
    array_each (script, &(*asset)->scripts) offer_watched_by(game, *script, moves);
}
