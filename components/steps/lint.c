/* The lint of step scripts, and the problems that can be seen in one step. */
#include "components/steps/lint.h"

#include <strings.h>

#include "components/movement/player.h"
#include "components/steps/runner.h"
#include "engine/format/unknown.h"

ScriptGraph *lint_graph_of(ScriptLint *lint, const char *scene) {
  Game *game = checker_preview(lint->checker, scene);
  if (!game || game == lint->graph.game) return game ? &lint->graph : NULL;
  Text name = text_of(lint->graph.game->texts, game_chars(game, game->world->scene.name));
  if (!map_get(&lint->other_by_name, name)) {
    array_push(&lint->others, memory_zeroed(1, sizeof(ScriptGraph)));
    script_graph_build(array_last(&lint->others), game);
    map_set(&lint->other_by_name, name, (uint32_t)lint->others.count);
  }
  return lint->others.items[map_get(&lint->other_by_name, name) - 1];
}

json_t *lint_draft(const ScriptLint *lint, const ScriptNode *node) {
  if (node->file || !checker_is_listing(lint->checker)) return NULL;
  return json_from_text(lint->graph.game->texts, node->script.steps);
}

json_t *lint_fix(const ScriptLint *lint, const ScriptNode *node, json_t *draft) {
  if (!draft) return NULL;
  return json_pack("[o]",
                   checker_fix_script(game_chars(lint->graph.game, node->script.name), draft));
}

bool lint_is_player(ScriptGraph *graph, StepRef ref) {
  Entity entity = ref_entity(graph, ref, "entity");
  return entity.slot && player_is(graph->game, entity);
}

bool lint_is_walk(StepRef ref) {
  uint32_t type = ref_step(ref)->type;
  return type == STEP_WALK_ENTITY_TO_GEOMETRY || type == STEP_WALK_ENTITY_ALONG_GEOMETRY;
}

typedef struct {
  ScriptLint *lint;
  ScriptNode *node;
} NodeContext;

static Text check_name(void *context, StepIndex index, const Field *field, Text name) {
  const NodeContext *in = context;
  ScriptGraph *graph = &in->lint->graph;
  StepRef ref = {in->node, index};
  const StepCondition *question = &ref_keys(ref, CheckStep)->condition;
  if (ref_step(ref)->type == STEP_CHECK && field->names == NAMES_ENTITY && question->asks_if_exists)
    return name;
  Reference reference = {field->names, field->declares, name, .field = field,
                         .script = in->node->script.name};
  bool is_seen_from_entity = in->node->runner.slot && !in->node->scene_runs_it;
  checker_name(in->lint->checker, ref_site(graph, ref, field->key), &reference,
               is_seen_from_entity ? in->node->runner : WORLD_ROOT);
  return name;
}

static void check_special_name(ScriptLint *lint, StepRef ref, const char *key, Text name) {
  const char *chars = game_chars(lint->graph.game, name);
  if (strcasecmp(chars, SELF_ENTITY) == 0 && ref.node->scene_runs_it)
    lint_report(lint, ref, SEVERITY_ERROR, "entity_not_found", key, NULL, "%s", NO_SELF_SENTENCE);
  /* A prefab may yet bring one. */
  if (strcasecmp(chars, PLAYER_ENTITY) == 0 && !lint->graph.player.slot &&
      !type_sets_overlap(checker_files(lint->checker)->spawnable_types,
                         TYPES(TYPE_PLAYER, TYPE_GRID_MOVEMENT)))
    lint_report(lint, ref, SEVERITY_ERROR, "entity_not_found", key, NULL, "%s", NO_PLAYER_SENTENCE);
}

static void check_keys(ScriptLint *lint, StepRef ref) {
  Step *step = &ref.node->program.steps.items[ref.index];
  const StepKey *key;
  for (size_t i = 0; (key = step_key(&step_table.types[step->type], i)); i++) {
    const void *member = step_member(step, key);
    if (key->field.kind == KIND_LINK)
      check_special_name(lint, ref, key->field.key, *(const Text *)member);
    if (key->form == FORM_DURATION && *(const double *)member == 0)
      lint_report(lint, ref, SEVERITY_WARNING, "zero_duration", key->field.key, NULL,
                  "a `duration` of 0 does not wait, so the step is done at once.");
  }
}

static void check_do(ScriptLint *lint, StepRef ref) {
  const DoStep *step = ref_keys(ref, DoStep);
  const Game *game = lint->graph.game;
  Entity target = ref_entity(&lint->graph, ref, "entity");
  Reference name = {NAMES_ACTION, .name = step->action, .script = ref.node->script.name};
  if (!target.slot || !checker_action(lint->checker, ref_site(&lint->graph, ref, "do"), &name,
                                      step->with, &target, 1))
    return;
  const Field *takes = &action_find(game->world, target, game_chars(game, step->action))->takes;
  name = (Reference){takes->names, takes->declares, step->with.text, .field = takes,
                     .script = name.script};
  if (step->with.kind == VALUE_TEXT && name.name)
    checker_name(lint->checker, ref_site(&lint->graph, ref, "with"), &name, target);
}

typedef struct {
  ScriptLint *lint;
  StepRef ref;
} StepContext;

static Text check_name_in_reading(void *context, const Reference *reference) {
  const StepContext *in = context;
  const char *key = ref_step(in->ref)->type == STEP_CHECK ? "condition" : reference->field->key;
  checker_name(in->lint->checker, ref_site(&in->lint->graph, in->ref, key), reference, WORLD_ROOT);
  return reference->name;
}

static void check_names_in_reading(ScriptLint *lint, StepRef ref) {
  json_t *step = ref.node->program.written.items[ref.index];
  json_t *condition = step_written(step, "condition");
  Reference place = {.declares = !condition, .script = ref.node->script.name};
  if (!step_written(condition, "scene"))
    references_in_reading(lint->graph.game->world, condition ? condition : step, place,
                          (Visitor){check_name_in_reading, &(StepContext){lint, ref}});
}

static void check_set(ScriptLint *lint, StepRef ref) {
  const SetStep *step = ref_keys(ref, SetStep);
  World *world = lint->graph.game->world;
  Entity entity = step->entity.name ? ref_entity(&lint->graph, ref, "entity") : ref.node->runner;
  if (!entity.slot && (step->entity.name || !ref.node->scene_runs_it)) return;
  Reading reading;
  Error error;
  if (!set_step_bind(world, step, entity, &reading, &error))
    lint_report(lint, ref, SEVERITY_ERROR, "bad_field", "field", NULL, "%s", error.message);
  else if (reading.field && !reading.inside && step->value.kind != VALUE_NONE &&
           !field_convert(world->texts, reading.field, step->value, &(Value){0}, &error))
    lint_report(lint, ref, SEVERITY_ERROR, "bad_field", "value", NULL, "%s", error.message);
  else if (reading.field && step->value.kind == VALUE_TEXT && step->value.text &&
           NAME_IS_MEDIA(reading.field->names))
    checker_name(lint->checker, ref_site(&lint->graph, ref, "value"),
                 &(Reference){reading.field->names, .name = step->value.text,
                              .field = reading.field, .script = ref.node->script.name},
                 entity);
}

static void check_condition(ScriptLint *lint, StepRef ref) {
  const StepCondition *question = &ref_keys(ref, CheckStep)->condition;
  World *world = lint->graph.game->world;
  const json_t *written = step_written(ref.node->program.written.items[ref.index], "condition");
  const char *field = json_string_value(step_written(written, "field"));
  check_special_name(lint, ref, "condition", question->entity);
  /* A StepCondition begins with its entity. */
  Entity entity = ref_entity(&lint->graph, ref, "condition");
  Error error;
  if (field && (entity.slot || !question->entity) && !step_written(written, "scene") &&
      !reading_bind(world, entity, field, &(Reading){0}, &error))
    lint_report(lint, ref, SEVERITY_ERROR, "bad_condition", "condition", NULL, "%s", error.message);
}

static void check_words(ScriptLint *lint, StepRef ref, const char *key, Text words) {
  if (!lint->checker->sink->can_draw) return; /* a step's site is slow to make */
  checker_words(lint->checker, ref_site(&lint->graph, ref, key),
                game_chars(lint->graph.game, words), "");
}

static void check_dialog(ScriptLint *lint, StepRef ref) {
  const ShowDialogStep *step = ref_keys(ref, ShowDialogStep);
  check_words(lint, ref, "speaker", step->speaker);
  check_words(lint, ref, "text", step->text.shown);
  each_interned (Choice, choice, lint->graph.game->texts, step->choices)
    check_words(lint, ref, "choices", choice->speech.shown);
}

/* Finds a path back to where the search began, through steps that neither wait nor choose. */
static SearchAction look_for_loop(GraphSearch *search, StepRef ref) {
  const StepRef *jump = search->context;
  const StepType *type = &step_table.types[ref_step(ref)->type];
  if (ref.node == jump->node && ref.index == jump->index) return SEARCH_FOUND;
  for (size_t i = 0; i < type->key_count; i++)
    if (type->keys[i].form == FORM_DURATION || type->keys[i].form == FORM_SPEECH)
      return SEARCH_STOP;
  return type->is_check || ref_step(ref)->type == STEP_COPY_SCRIPT ? SEARCH_STOP : SEARCH_FOLLOW;
}

static void check_jump(ScriptLint *lint, StepRef ref) {
  Text name = ref_name(ref, "script");
  ScriptNode *target = script_graph_find(&lint->graph, name);
  if (target &&
      search_from(&(GraphSearch){&lint->graph, look_for_loop, .context = &ref}, node_start(target)))
    lint_report(
        lint, ref, SEVERITY_ERROR, "script_loop", "script", NULL,
        "\"%.100s\" comes back to this step without waiting, so the slot would be stopped. Put a "
        "NON_BLOCKING_DELAY in the loop, or let it end: onTick starts again by itself.",
        game_chars(lint->graph.game, name));
}

static void check_node(ScriptLint *lint, ScriptNode *node) {
  const Game *game = lint->graph.game;
  const char *name = game_chars(game, node->script.name);
  Error error;
  if (node->is_valid)
    program_visit_names(&node->program, &step_table, game->texts, check_name,
                        &(NodeContext){lint, node});
  else if (!script_check(game->engine, name, game_chars(game, node->script.steps), &error))
    checker_report(lint->checker, (Problem){SEVERITY_ERROR, "bad_step", .site.script = name}, "%s",
                   error.message);
}

static void lint_steps(ScriptLint *lint) {
  array_each (node, &lint->graph.nodes)
    if (node->is_compiled) check_node(lint, node);
  each_step (ref, &lint->graph) {
    check_keys(lint, ref);
    check_names_in_reading(lint, ref);
    switch (ref_step(ref)->type) {
    case STEP_DO: check_do(lint, ref); break;
    case STEP_SHOW_DIALOG: check_dialog(lint, ref); break;
    case STEP_SET: check_set(lint, ref); break;
    case STEP_CHECK: check_condition(lint, ref); break;
    case STEP_RUN_SCRIPT:
    case STEP_COPY_SCRIPT: check_jump(lint, ref); break;
    default: break;
    }
  }
}

void scripting_lint(const Game *game, Entity self, const Scripting *scripting, Checker *checker) {
  ScriptLint lint = {.checker = checker};
  script_graph_build(&lint.graph, game);
  lint_steps(&lint);
  lint_travel(&lint);
  lint_doorways(&lint);
  script_graph_free(&lint.graph);
  array_each (other, &lint.others) {
    script_graph_free(*other);
    free(*other);
  }
  array_free(&lint.others);
  map_free(&lint.other_by_name);
}
