/* The review of scripts, and the mistakes that can be seen in one step. */
#include "components/steps/advice.h"

#include <strings.h>

#include "components/adventure/player.h"
#include "engine/unknown.h"

Book *advice_book_of(Advice *advice, const char *scene) {
  Game *game = review_preview(advice->review, scene);
  if (!game || game == advice->book.game) return game ? &advice->book : NULL;
  Text name = text_of(advice->book.game->texts, game_chars(game, game->world->scene.name));
  if (!map_get(&advice->other_by_name, name)) {
    array_push(&advice->others, memory_zeroed(1, sizeof(Book)));
    book_open(array_last(&advice->others), game);
    map_set(&advice->other_by_name, name, (uint32_t)advice->others.count);
  }
  return advice->others.items[map_get(&advice->other_by_name, name) - 1];
}

json_t *advice_draft(const Advice *advice, const Chapter *chapter) {
  if (chapter->file || !review_is_listing(advice->review)) return NULL;
  return json_from_text(advice->book.game->texts, chapter->script.steps);
}

json_t *advice_fix(const Advice *advice, const Chapter *chapter, json_t *draft) {
  if (!draft) return NULL;
  return json_pack("[o]",
                   review_fix_script(game_chars(advice->book.game, chapter->script.name), draft));
}

bool advice_is_player(Book *book, StepSpot spot) {
  Entity entity = spot_entity(book, spot, "entity");
  return entity.slot && player_is(book->game, entity);
}

bool advice_is_walk(StepSpot spot) {
  uint32_t type = spot_step(spot)->type;
  return type == STEP_WALK_ENTITY_TO_GEOMETRY || type == STEP_WALK_ENTITY_ALONG_GEOMETRY;
}

typedef struct {
  Advice *advice;
  Chapter *chapter;
} InChapter;

static Text check_name(void *context, StepIndex index, const Field *field, Text name) {
  const InChapter *in = context;
  Book *book = &in->advice->book;
  StepSpot spot = {in->chapter, index};
  const Question *question = &spot_keys(spot, CheckStep)->condition;
  if (spot_step(spot)->type == STEP_CHECK && field->names == NAMES_ENTITY &&
      question->asks_if_exists)
    return name;
  Reference reference = {field->names, field->declares, name, .field = field,
                         .script = in->chapter->script.name};
  bool is_seen_from_entity = in->chapter->runner.slot && !in->chapter->scene_runs_it;
  review_name(in->advice->review, spot_site(book, spot, field->key), &reference,
              is_seen_from_entity ? in->chapter->runner : WORLD_ROOT);
  return name;
}

static void check_special_name(Advice *advice, StepSpot spot, const char *key, Text name) {
  const char *chars = game_chars(advice->book.game, name);
  if (strcasecmp(chars, SELF_ENTITY) == 0 && spot.chapter->scene_runs_it)
    advise(advice, spot, SEVERITY_ERROR, "entity_not_found", key, NULL, "%s", NO_SELF_SENTENCE);
  /* A prefab may yet bring one. */
  if (strcasecmp(chars, PLAYER_ENTITY) == 0 && !advice->book.player.slot &&
      !(review_files(advice->review)->spawnable_types &
        (type_bit(TYPE_PLAYER) | type_bit(TYPE_GRID_MOVEMENT))))
    advise(advice, spot, SEVERITY_ERROR, "entity_not_found", key, NULL, "%s", NO_PLAYER_SENTENCE);
}

static void check_keys(Advice *advice, StepSpot spot) {
  Step *step = &spot.chapter->program.steps.items[spot.index];
  const StepKey *key;
  for (size_t i = 0; (key = step_key(&step_table.types[step->type], i)); i++) {
    const void *member = step_member(step, key);
    if (key->field.kind == KIND_LINK)
      check_special_name(advice, spot, key->field.key, *(const Text *)member);
    if (key->form == FORM_DURATION && *(const double *)member == 0)
      advise(advice, spot, SEVERITY_WARNING, "zero_duration", key->field.key, NULL,
             "a `duration` of 0 does not wait, so the step is done at once.");
  }
}

static void check_do(Advice *advice, StepSpot spot) {
  const DoStep *step = spot_keys(spot, DoStep);
  const Game *game = advice->book.game;
  Entity target = spot_entity(&advice->book, spot, "entity");
  Reference name = {NAMES_ACTION, .name = step->action, .script = spot.chapter->script.name};
  if (!target.slot || !review_action(advice->review, spot_site(&advice->book, spot, "do"), &name,
                                     step->with, &target, 1))
    return;
  const Field *takes = &action_find(game->world, target, game_chars(game, step->action))->takes;
  name = (Reference){takes->names, takes->declares, step->with.text, .field = takes,
                     .script = name.script};
  if (step->with.kind == VALUE_TEXT && name.name)
    review_name(advice->review, spot_site(&advice->book, spot, "with"), &name, target);
}

typedef struct {
  Advice *advice;
  StepSpot spot;
} InStep;

static Text check_name_in_reading(void *context, const Reference *reference) {
  const InStep *in = context;
  const char *key = spot_step(in->spot)->type == STEP_CHECK ? "condition" : reference->field->key;
  review_name(in->advice->review, spot_site(&in->advice->book, in->spot, key), reference,
              WORLD_ROOT);
  return reference->name;
}

static void check_names_in_reading(Advice *advice, StepSpot spot) {
  json_t *step = spot.chapter->program.written.items[spot.index];
  json_t *condition = step_written(step, "condition");
  Reference place = {.declares = !condition, .script = spot.chapter->script.name};
  if (!step_written(condition, "scene"))
    references_in_reading(advice->book.game->world, condition ? condition : step, place,
                          (Visitor){check_name_in_reading, &(InStep){advice, spot}});
}

static void check_set(Advice *advice, StepSpot spot) {
  const SetStep *step = spot_keys(spot, SetStep);
  World *world = advice->book.game->world;
  Entity entity =
      step->entity.name ? spot_entity(&advice->book, spot, "entity") : spot.chapter->runner;
  if (!entity.slot && (step->entity.name || !spot.chapter->scene_runs_it)) return;
  Reading reading;
  Error error;
  if (!set_step_bind(world, step, entity, &reading, &error))
    advise(advice, spot, SEVERITY_ERROR, "bad_field", "field", NULL, "%s", error.message);
  else if (reading.field && !reading.inside && step->value.kind != VALUE_NONE &&
           !field_convert(world->texts, reading.field, step->value, &(Value){0}, &error))
    advise(advice, spot, SEVERITY_ERROR, "bad_field", "value", NULL, "%s", error.message);
  else if (reading.field && step->value.kind == VALUE_TEXT && step->value.text &&
           (reading.field->names == NAMES_IMAGE || reading.field->names == NAMES_SOUND))
    review_name(advice->review, spot_site(&advice->book, spot, "value"),
                &(Reference){reading.field->names, .name = step->value.text, .field = reading.field,
                             .script = spot.chapter->script.name},
                entity);
}

static void check_condition(Advice *advice, StepSpot spot) {
  const Question *question = &spot_keys(spot, CheckStep)->condition;
  World *world = advice->book.game->world;
  const json_t *written =
      step_written(spot.chapter->program.written.items[spot.index], "condition");
  const char *field = json_string_value(step_written(written, "field"));
  check_special_name(advice, spot, "condition", question->entity);
  /* A Question begins with its entity. */
  Entity entity = spot_entity(&advice->book, spot, "condition");
  Error error;
  if (field && (entity.slot || !question->entity) && !step_written(written, "scene") &&
      !reading_bind(world, entity, field, &(Reading){0}, &error))
    advise(advice, spot, SEVERITY_ERROR, "bad_condition", "condition", NULL, "%s", error.message);
}

/* Finds the way back to where the search began, through steps that neither wait nor choose. */
static Way look_for_loop(Search *search, StepSpot spot) {
  const StepSpot *jump = search->context;
  const StepType *type = &step_table.types[spot_step(spot)->type];
  if (spot.chapter == jump->chapter && spot.index == jump->index) return WAY_FOUND;
  for (size_t i = 0; i < type->key_count; i++)
    if (type->keys[i].form == FORM_DURATION || type->keys[i].form == FORM_SPEECH) return WAY_CLOSED;
  return type->is_check || spot_step(spot)->type == STEP_COPY_SCRIPT ? WAY_CLOSED : WAY_ON;
}

static void check_jump(Advice *advice, StepSpot spot) {
  Text name = spot_name(spot, "script");
  Chapter *target = book_chapter(&advice->book, name);
  if (target &&
      search_from(&(Search){&advice->book, look_for_loop, .context = &spot}, chapter_start(target)))
    advise(
        advice, spot, SEVERITY_ERROR, "script_loop", "script", NULL,
        "\"%.100s\" comes back to this step without waiting, so the slot would be stopped. Put a "
        "NON_BLOCKING_DELAY in the loop, or let it end: onTick starts again by itself.",
        game_chars(advice->book.game, name));
}

static void check_chapter(Advice *advice, Chapter *chapter) {
  const Game *game = advice->book.game;
  const char *name = game_chars(game, chapter->script.name);
  Error error;
  if (chapter->is_sound)
    program_visit_names(&chapter->program, &step_table, game->texts, check_name,
                        &(InChapter){advice, chapter});
  else if (!script_check(game->engine, name, game_chars(game, chapter->script.steps), &error))
    review_report(advice->review, (Problem){SEVERITY_ERROR, "bad_step", .site.script = name}, "%s",
                  error.message);
}

void advise_on_steps(Advice *advice) {
  array_each (chapter, &advice->book.chapters)
    if (chapter->is_open) check_chapter(advice, chapter);
  each_spot (spot, &advice->book) {
    check_keys(advice, spot);
    check_names_in_reading(advice, spot);
    switch (spot_step(spot)->type) {
    case STEP_DO: check_do(advice, spot); break;
    case STEP_SET: check_set(advice, spot); break;
    case STEP_CHECK: check_condition(advice, spot); break;
    case STEP_RUN_SCRIPT:
    case STEP_COPY_SCRIPT: check_jump(advice, spot); break;
    default: break;
    }
  }
}

void scripting_review(const Game *game, Entity self, const Scripting *scripting, Review *review) {
  Advice advice = {.review = review};
  book_open(&advice.book, game);
  advise_on_steps(&advice);
  advise_on_journeys(&advice);
  advise_on_doorways(&advice);
  book_free(&advice.book);
  array_each (other, &advice.others) {
    book_free(*other);
    free(*other);
  }
  array_free(&advice.others);
  map_free(&advice.other_by_name);
}
