/* Steps that reach into components, by the names that Triggers and readings use. */
#include "components/steps/runner.h"
#include "components/steps/script_cache.h"
#include "engine/format/unknown.h"

void step_send(Runner *runner, const SendStep *step) {
  game_send(runner->game, runner_sender(runner), step->message, step->data);
}

void step_do(Runner *runner, const DoStep *step) {
  Game *game = runner->game;
  Error error;
  if (action_check(game->world, step->entity.found, game_chars(game, step->action), step->with,
                   &error))
    game_do(game, step->entity.found, step->action, step->with);
  else
    runner_warn(runner, "bad_action", "%s", error.message);
}

/* What was bound from `about` for this entity; NULL if nothing has been. This is a rule and no mere
 * cache: as in any condition, what was there at first reads as null once it has gone. */
static const void *cache_get(Runner *runner, CacheKind topic, Text about, Entity entity) {
  const CacheEntry *cached =
      script_cache_entry(runner->game, runner->scripting, topic, about, entity.slot);
  return cached->text && entity_equal(cached->entity, entity)
             ? game_chars(runner->game, cached->text)
             : NULL;
}

static const void *cache_put(Runner *runner, CacheKind topic, Text about, Entity entity,
                             const void *bytes, size_t size) {
  CacheEntry *cached =
      script_cache_entry(runner->game, runner->scripting, topic, about, entity.slot);
  cached->entity = entity;
  cached->text = text_intern_bytes(runner->game->texts, bytes, size);
  return game_chars(runner->game, cached->text);
}

bool set_step_bind(World *world, const SetStep *step, Entity entity, Reading *reading,
                   Error *error) {
  const char *field = world_chars(world, step->field);
  return (!step->entity.name && reading_bind(world, NO_ENTITY, field, reading, NULL)) ||
         reading_bind(world, entity, field, reading, error);
}

static const Reading *find_reading(Runner *runner, const SetStep *step, Error *error) {
  World *world = runner->game->world;
  Entity entity = step->entity.name ? step->entity.found : runner_sender(runner);
  CacheKind topic = step->entity.name ? CACHE_READING : CACHE_OWN_READING;
  const Reading *known = cache_get(runner, topic, step->field, entity);
  if (known) return known;

  Reading reading = {0};
  if (!set_step_bind(world, step, entity, &reading, error)) return NULL;
  return cache_put(runner, topic, step->field, entity, &reading, sizeof(reading));
}

void step_set(Runner *runner, const SetStep *step) {
  Error error;
  const Reading *reading = find_reading(runner, step, &error);
  if (!reading || !reading_set(runner->game->world, reading, step->value, &error))
    runner_warn(runner, "bad_field", "%s", error.message);
}

static bool was_heard(const Runner *runner, Text message) {
  const List *heard = &runner->scripting->heard;
  const Text *names = list_items(&runner->game->world->heap, heard, Text);
  for (uint32_t i = 0; i < heard->count; i++)
    if (text_same(runner->game->texts, names[i], message)) return true;
  return false;
}

/* The first look finds no change. */
static bool has_changed(Runner *runner, Value now) {
  Heap *heap = &runner->game->world->heap;
  List *last_values = &runner->slot->last_values;
  for (uint32_t i = 0; i < last_values->count; i++) {
    LastValue *seen = &list_items(heap, last_values, LastValue)[i];
    if (seen->source != runner->at.source || seen->step != runner->at.step) continue;
    bool differs = !value_equal(seen->value, now);
    seen->value = now;
    return differs;
  }
  *list_push(heap, last_values, LastValue) = (LastValue){runner->at.source, runner->at.step, now};
  return false;
}

static const Condition *find_condition(Runner *runner, Text json, Entity entity) {
  const Condition *known = cache_get(runner, CACHE_CONDITION, json, entity);
  if (known) return known;

  Condition condition = {0};
  Error error;
  json_t *parsed = json_from_text(runner->game->texts, json);
  bool is_valid = condition_parse(runner->game->world, parsed, entity, NULL, &condition, &error);
  json_decref(parsed);
  if (is_valid)
    return cache_put(runner, CACHE_CONDITION, json, entity, &condition, sizeof(condition));
  runner_warn(runner, "bad_condition", "%s The step is passed over.", error.message);
  runner->is_undecided = true;
  return NULL;
}

/* As in any condition, a field of an entity that is gone reads as null. */
static bool holds_without_entity(Runner *runner, const StepCondition *question) {
  if (!question->asks_if_exists) runner_warn_not_found(runner, question->entity, NULL);
  Value got = question->asks_if_exists ? value_boolean(false) : NO_VALUE;
  if (question->comparison == COMPARE_CHANGED) return has_changed(runner, got);
  return comparison_holds(runner->game->world, got, question->comparison, question->value);
}

bool step_check(Runner *runner, const CheckStep *step) {
  const StepCondition *question = &step->condition;
  World *world = runner->game->world;
  if (question->message) return was_heard(runner, question->message);
  Entity entity = question->entity ? runner_find(runner, question->entity, NULL) : NO_ENTITY;
  if (question->entity && !entity.slot) return holds_without_entity(runner, question);

  const Condition *condition = find_condition(runner, question->rest, entity);
  if (!condition) return false;
  if (question->comparison != COMPARE_CHANGED) return condition_holds(world, condition);
  return has_changed(runner, reading_get(world, &condition->reading));
}
