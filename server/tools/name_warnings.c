#include "tools/name_warnings.h"

#include <ctype.h>

#include "base/spelling.h"
#include "host/loan.h"
#include "project/project.h"

enum { MOST_WARNINGS = 6 };

static Checker *checker_for(Call *call, Checker **kept, Content *content) {
  if (*kept && (*kept)->game->content == content) return *kept;
  checker_project_destroy(*kept);
  return *kept = checker_project_create(call->workspace->project->engine, content);
}

Checker *call_project_checker(Call *call, Content *content) {
  return checker_for(call, &call->workspace->project_checker, content);
}

/* It keeps a checker of its own, so that reads don't lose theirs while it is off the loop. */
void call_check_scene(Call *call, Content *content, const Asset *scene, ProblemSink *sink,
                      Run *run) {
  Checker **kept = &call->workspace->scene_checker, *checker = checker_for(call, kept, content);
  *kept = NULL; /* whoever needs one meanwhile makes another */
  if (run)
    changing_run (run) checker_scene(checker, scene, sink);
  else
    off_loop_if (true) checker_scene(checker, scene, sink);
  checker_project_destroy(*kept);
  *kept = checker;
}

const char *call_item_name(Call *call, const char *argument, size_t index) {
  return arena_format(&call->arena, "%s[%zu]", argument, index);
}

static bool is_full(const NameWarnings *warnings) {
  return json_array_size(warnings->sentences) >= MOST_WARNINGS;
}

void name_warnings_add(NameWarnings *warnings, const char *place, const char *why) {
  Call *call = warnings->call;
  if (!warnings->sentences) warnings->sentences = call_keep(call, json_array());
  if (!is_full(warnings))
    json_array_append_new(warnings->sentences, json_string_nocheck(arena_format(
                                                   &call->arena, "%.100s: %.350s", place, why)));
}

void name_warnings_write(const NameWarnings *warnings) {
  if (warnings->sentences) write_json(&warnings->call->reply, "warnings", warnings->sentences);
}

/* As a whole word, in any letter case. */
static bool has_word(const char *json, const char *word) {
  for (const char *at = json; at && (at = strcasestr(at, word)); at++)
    if (at > json && !isalnum((unsigned char)at[-1]) && !isalnum((unsigned char)at[strlen(word)]))
      return true;
  return false;
}

static bool has_stored(const Store *store, const Texts *texts, Text name) {
  array_each (entry, &store->entries)
    if (text_same(texts, entry->name, name)) return true;
  return false;
}

/* Whether the name came into the run from outside its project, or was made up as it ran. */
static bool run_has_met(const Run *run, NameKind kind, const char *chars) {
  const Game *game = run->head.game;
  Text name = text_of(game->texts, chars);
  if ((kind == NAMES_FLAG && has_stored(&game->flags, game->texts, name)) ||
      (kind == NAMES_VARIABLE && has_stored(&game->variables, game->texts, name)) ||
      (kind == NAMES_ENTITY && map_get(&game->world->slot_by_name, name)))
    return true;
  array_each (event, &run->events)
    if (kind == NAMES_ENTITY ? event->entity_name == name
                             : kind == NAMES_MESSAGE && event->type == EVENT_MESSAGE &&
                                   text_same(game->texts, event->name, name))
      return true;
  for (size_t i = 0; i < run->recording.log.entries.count; i++)
    if (has_word(log_text(&run->recording.log, i), chars)) return true;
  return false;
}

typedef struct {
  NameWarnings *warnings;
  Checker *project;
  const char *place;
} Asking;

static void check_name(const Asking *asking, NameKind kind, const char *name) {
  NameWarnings *warnings = asking->warnings;
  Checker *project = asking->project;
  if (!name || !*name || strcmp(name, "null") == 0) return;
  Error error;
  bool exists =
      kind == NAMES_SCENE
          ? content_find(warnings->content, ASSET_SCENE, name, &error) != NULL
          : checker_is_declared(project, kind, text_of(project->world->texts, name), &error);
  if (!exists && !has_word(warnings->given, name) &&
      !(warnings->run && run_has_met(warnings->run, kind, name)))
    name_warnings_add(warnings, asking->place, error.message);
}

/* Clients send numbers as texts, and a bare "current" may be a Health's and not a TurnOrder's. */
static bool is_number(const char *text) { return !text[strspn(text, "-+.0123456789")]; }

static Text check_reference(void *context, const Reference *reference) {
  const Asking *asking = context;
  const char *name = world_chars(asking->project->world, reference->name);
  if (reference->kind != NAMES_TEAM || !is_number(name)) check_name(asking, reference->kind, name);
  return reference->name;
}

/* Only `exists` can be asked of a name that nothing has, and only `parent` compared with one. */
static void check_entity(const Asking *asking, const json_t *reading) {
  const char *field = json_string_value(json_object_get(reading, "field"));
  const char *key = !field                           ? NULL
                    : spelling_same(field, "exists") ? "entity"
                    : spelling_same(field, "parent") ? "value"
                                                     : NULL;
  const char *path = key ? json_string_value(json_object_get(reading, key)) : NULL;
  if (!path || is_number(path)) return;
  for (const char *at = path; *at; at += strspn(at, "/")) {
    check_name(asking, NAMES_ENTITY,
               arena_copy(&asking->warnings->call->arena, at, strcspn(at, "/#")));
    at += strcspn(at, "/");
  }
}

void name_warnings_check(NameWarnings *warnings, const char *place, json_t *reading) {
  Call *call = warnings->call;
  if (call->client.seat || is_full(warnings)) return;
  if (json_is_string(reading)) reading = call_keep(call, json_pack("{sO}", "field", reading));
  Asking asking = {warnings, call_project_checker(call, warnings->content), place};
  check_name(&asking, NAMES_MESSAGE, json_string_value(json_object_get(reading, "message")));
  check_entity(&asking, reading);
  references_in_reading(asking.project->world, reading, (Reference){0},
                        (Visitor){check_reference, &asking});
}

void name_warnings_check_all(NameWarnings *warnings, const char *argument, const json_t *readings) {
  for (size_t i = 0; i < json_array_size(readings); i++)
    name_warnings_check(warnings, call_item_name(warnings->call, argument, i),
                        json_array_get(readings, i));
}

void name_warnings_check_path(NameWarnings *warnings, const char *place, World *world,
                              const Reading *reading) {
  Error error;
  if (!is_full(warnings) && !reading_check_path(world, reading, &error))
    name_warnings_add(warnings, place, error.message);
}
