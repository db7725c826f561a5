/* What the engine's own files tell each other. Nothing outside the engine includes this. */
#pragma once

#include "engine/game/component_api.h"
#include "engine/game/seat.h"
#include "engine/query/language.h"
#include "engine/query/reading.h"

/* entity_tree.c: copies last into `parent`, which must not be inside `original`, with no checks. */
Entity entity_copy_tree(World *world, Entity parent, const World *from, Entity original,
                        bool keeps_ids);

/* entity_tree.c: the index of names, and who takes part. */
void entity_note_change(World *world, Entity entity); /* in the World's versions */
void entity_rename(World *world, Entity entity, Text name);
void entity_refresh_activity(World *world, Entity entity);

/* game.c: a fork with these texts. */
Game *game_copy_with(Game *game, Texts *texts);

/* frame.c */
void game_end_phase(Game *game);

/* lifecycle.c */
void lifecycle_start_new(Game *game);
void lifecycle_stop(Game *game, Component *component);
void lifecycle_entity_changed(World *world, Entity changed);
void lifecycle_children_changed(World *world, Entity child);
void lifecycle_flush_destroys(Game *game);

/* message.c */
void listener_add(World *world, const Component *component);
void listener_remove(World *world, const Component *component);

/* action.c */
void actions_run_deferred(Game *game);

/* act.c */
ActOutcome act_perform(Game *game, const Act *given);

/* input.c */
void input_apply(Game *game, const Act *act);
void input_expire(Game *game);

/* scene_change.c */
void scene_load(Game *game, World *world, const Asset *scene);
void scene_change_advance(Game *game);

/* reading.c: the keys `entity`, `field` and `scene` of an object that may have others. */
bool reading_parse_keys(World *world, const json_t *json, Entity entity, Reading *reading,
                        Error *error);

/* play.c */
void trace_report(Game *game, const Trace *trace);

#define TRACE(game, ...)                                                                           \
  (game_is_traced(game) ? trace_report(game, &(Trace){__VA_ARGS__}) : (void)0)
#define TRACE_COMPONENT(game, trace_kind, component, ...)                                          \
  TRACE(game, .kind = (trace_kind), .entity = (component)->entity,                                 \
        .type = component_type((game)->world, component), __VA_ARGS__)

/* The awake components of one type, in order. */
#define each_awake(component, world, type)                                                         \
  for (Component *component = pool_next_awake(&(world)->pools[(type)->index], 0, (type)->size);    \
       (component);                                                                                \
       (component) = pool_next_awake(&(world)->pools[(type)->index],                               \
                                     component_id_row((component)->id) + 1, (type)->size))

#define each_of_type(component, world, type)                                                       \
  for (Component *component = component_next_of_type(world, (type)->index, NULL); (component);     \
       (component) = component_next_of_type(world, (type)->index, component))
