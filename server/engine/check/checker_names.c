/* Whether each kind of name finds something. */
#include "base/spelling.h"
#include "engine/check/checker.h"
#include "engine/query/language.h"
#include "engine/steps/script.h"

bool name_kind_is_asset(NameKind kind, AssetKind *asset) {
  switch (kind) {
  case NAMES_SCENE: *asset = ASSET_SCENE; return true;
  case NAMES_PREFAB: *asset = ASSET_PREFAB; return true;
  case NAMES_TABLE: *asset = ASSET_TABLE; return true;
  case NAMES_LUA: *asset = ASSET_LUA; return true;
  case NAMES_IMAGE:
  case NAMES_SOUND: *asset = ASSET_MEDIA; return true;
  default: return false;
  }
}

bool checker_is_global_kind(NameKind kind) {
  return name_kind_is_asset(kind, &(AssetKind){0}) || kind == NAMES_SCRIPT || kind == NAMES_INPUT;
}

static const char *typo_among(const Error *error, const char *wanted) {
  Nearest nearest = {.wanted = wanted};
  for (size_t i = 0; i < error->choice_count; i++) nearest_offer(&nearest, error->choices[i]);
  return nearest_typo(&nearest);
}

bool checker_report_missing(Checker *checker, Problem problem, const Reference *reference,
                            const Error *error) {
  problem.name = world_chars(checker->world, reference->name);
  problem.meant = typo_among(error, problem.name);
  if (checker_is_listing(checker))
    problem.fix = checker_fix_name(checker, problem.site, reference, problem.meant);
  /* A script in a file may have been written with another scene in mind, or never get there. */
  if (problem.site.line || (problem.site.file && problem.site.script))
    problem.severity = SEVERITY_WARNING;
  checker_report(checker, problem, "%s", error->message);
  return false;
}

Error *checker_error_if_listing(const Checker *checker, Error *error) {
  error->message[0] = '\0';
  error->choice_count = 0;
  return checker_is_listing(checker) ? error : NULL;
}

/* Flags and variables outlast a scene, so any scene of the project may be the one that sets them.
 */
static bool checker_declared(Checker *checker, ProblemSite site, const Reference *reference,
                             const char *code) {
  NameKind kind = reference->kind;
  bool is_lasting = kind == NAMES_FLAG || kind == NAMES_VARIABLE;
  Checker *judge = is_lasting ? checker->project : checker;
  if (!judge || checker_is_declared(checker, kind, reference->name, NULL)) return true;
  Text name = text_of(judge->world->texts, world_chars(checker->world, reference->name));
  Error error;
  return checker_is_declared(judge, kind, name, checker_error_if_listing(checker, &error)) ||
         checker_report_missing(checker, (Problem){SEVERITY_WARNING, code, .site = site}, reference,
                                &error);
}

static bool checker_asset(Checker *checker, ProblemSite site, const Reference *reference,
                          const char *code) {
  AssetKind kind = ASSET_MEDIA;
  name_kind_is_asset(reference->kind, &kind);
  Error error;
  return content_find(checker->open_files(checker, kind), kind,
                      world_chars(checker->world, reference->name),
                      checker_error_if_listing(checker, &error)) ||
         checker_report_missing(checker, (Problem){SEVERITY_ERROR, code, .site = site}, reference,
                                &error);
}

static bool checker_media(Checker *checker, ProblemSite site, const Reference *reference) {
  if (!checker_asset(checker, site, reference, "asset_not_found")) return false;
  Error error;
  if (checker->sink->skips_decoding ||
      content_find_media(checker->open_files(checker, ASSET_MEDIA), reference->kind,
                         world_chars(checker->world, reference->name), &error))
    return true;
  Severity severity = site.line ? SEVERITY_WARNING : SEVERITY_ERROR;
  checker_report(checker, (Problem){severity, "asset_not_found", .site = site}, "%s",
                 error.message);
  return false;
}

static bool checker_script(Checker *checker, ProblemSite site, const Reference *reference) {
  const World *world = checker->world;
  Text key = text_format(world->texts, "script %u", reference->name);
  if (map_get(&checker->answers, key) || script_is_null(world->texts, reference->name)) return true;
  Error error;
  if (!script_find(world, checker->open_files(checker, ASSET_STEPS), reference->name,
                   checker_error_if_listing(checker, &error)))
    return checker_report_missing(
        checker, (Problem){SEVERITY_ERROR, "script_not_found", .site = site}, reference, &error);
  map_set(&checker->answers, key, 1);
  return true;
}

static bool checker_input(Checker *checker, ProblemSite site, const Reference *reference) {
  const World *world = checker->world;
  Error error;
  return input_find(world->texts, checker->open_files(checker, ASSET_STEPS),
                    world_chars(world, reference->name),
                    checker_error_if_listing(checker, &error)) ||
         checker_report_missing(checker, (Problem){SEVERITY_ERROR, "input_not_found", .site = site},
                                reference, &error);
}

static bool checker_row_or_column(Checker *checker, ProblemSite site, const Reference *reference) {
  const World *world = checker->world;
  const char *table = world_chars(world, checker_owner(world, reference, &(const Field *){0}));
  const Asset *asset =
      content_find(checker->open_files(checker, ASSET_TABLE), ASSET_TABLE, table, NULL);
  bool is_row = reference->kind == NAMES_ROW;
  Error error;
  return !asset ||
         (is_row ? table_row : table_column)(asset->table, world_chars(world, reference->name),
                                             checker_error_if_listing(checker, &error)) >= 0 ||
         checker_report_missing(checker, (Problem){SEVERITY_ERROR, "bad_value", .site = site},
                                reference, &error);
}

/* Entities. */

static size_t count_equals(Checker *checker, Text name, Entity from, Entity first,
                           const ComponentType *type) {
  Text key = checker_cache_key(checker, "equals", name, from, first, type ? type->index : 0);
  if (!map_get(&checker->answers, key)) {
    Entities equals = {0};
    lookup_all_nearest(checker->world, from, name, &equals);
    uint32_t count = 0;
    array_each (entity, &equals) count += !type || entity_has(checker->world, *entity, type->index);
    map_set(&checker->answers, key, count + 1);
    array_free(&equals);
  }
  return map_get(&checker->answers, key) - 1;
}

static void report_ambiguous(Checker *checker, ProblemSite site, const Reference *reference,
                             Entity first, size_t count) {
  Buffer path = {0};
  entity_print_path(&path, checker->world, first);
  checker_report(
      checker, (Problem){SEVERITY_WARNING, "ambiguous_name", .site = site},
      "\"%.100s\" fits %zu entities that are equally near, and means only the first, #%u "
      "%.200s. Rename the others, or give a path or an id.",
      world_chars(checker->world, reference->name), count, first.id, buffer_string(&path));
  buffer_free(&path);
}

static bool checker_entity(Checker *checker, ProblemSite site, const Reference *reference,
                           Entity from) {
  const World *world = checker->world;
  const char *name = world_chars(world, reference->name), *needs = reference->field->needs;
  const ComponentType *type = needs ? registry_find(world->engine->registry, needs, NULL) : NULL;
  bool is_list = reference->field->kind == KIND_NAMES;
  Entity first = script_find_entity(world, from, reference->name, reference->script ? needs : NULL);
  if (!first.slot) {
    if (checker_is_declared(checker, NAMES_ENTITY, reference->name, NULL)) return true;
    Error error;
    lookup_entity(world, name, checker_error_if_listing(checker, &error));
    return checker_report_missing(
        checker, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference, &error);
  }
  if (type && !entity_has(world, first, type->index) &&
      !(is_list && count_equals(checker, reference->name, from, first, type))) {
    checker_report(checker, (Problem){SEVERITY_ERROR, "missing_component", .site = site},
                   "\"%.100s\" has no %s, which is needed here.", name, needs);
    return false;
  }
  if (is_list || !checker->game) return true;
  size_t count =
      count_equals(checker, reference->name, from, first, reference->script ? type : NULL);
  if (count > 1) report_ambiguous(checker, site, reference, first, count);
  return true;
}

Text checker_owner(const World *world, const Reference *reference, const Field **owner) {
  const char *key = reference->component ? reference->field->of : NULL;
  *owner = key ? fields_find(component_type(world, reference->component)->properties, key) : NULL;
  return *owner ? component_get(world, reference->component, *owner).text : 0;
}

static bool checker_entity_of_scene(Checker *checker, ProblemSite site,
                                    const Reference *reference) {
  Text scene = checker_owner(checker->world, reference, &(const Field *){0});
  Game *other = checker_preview(checker, world_chars(checker->world, scene));
  const char *name = world_chars(checker->world, reference->name);
  if (!other || lookup_nearest(other->world, WORLD_ROOT, text_of(other->texts, name)).slot)
    return true;
  Error error;
  lookup_entity(other->world, name, checker_error_if_listing(checker, &error));
  return checker_report_missing(
      checker, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference, &error);
}

static bool checker_lua(Checker *checker, ProblemSite site, const Reference *file) {
  if (!checker_asset(checker, site, file, "script_not_found")) return false;
  Game *game = checker->game;
  if (!game) return true;
  Error error;
  if (world_language(game->world)->load(game, game_chars(game, file->name), &(Actions){0}, &error))
    return true;
  checker_report(checker, (Problem){SEVERITY_ERROR, "script_error", .site = site}, "%s",
                 error.message);
  return false;
}

bool checker_name(Checker *checker, ProblemSite site, const Reference *reference, Entity from) {
  if (reference->declares) return true;
  switch (reference->kind) {
  case NAMES_ENTITY_OR_TEAM:
    return checker_is_declared(checker, NAMES_TEAM, reference->name, NULL) ||
           checker_entity(checker, site, reference, from);
  case NAMES_ENTITY: return checker_entity(checker, site, reference, from);
  case NAMES_NOTHING:
    return !reference->component || checker_entity_of_scene(checker, site, reference);
  case NAMES_MESSAGE: return checker_declared(checker, site, reference, "message_never_sent");
  case NAMES_TEAM: return checker_declared(checker, site, reference, "team_not_found");
  case NAMES_CARD_KIND: return checker_declared(checker, site, reference, "kind_not_found");
  case NAMES_FLAG: return checker_declared(checker, site, reference, "flag_never_set");
  case NAMES_VARIABLE: return checker_declared(checker, site, reference, "variable_never_set");
  case NAMES_ROW:
  case NAMES_COLUMN: return checker_row_or_column(checker, site, reference);
  case NAMES_INPUT: return checker_input(checker, site, reference);
  case NAMES_SCRIPT: return checker_script(checker, site, reference);
  case NAMES_SCENE: return checker_asset(checker, site, reference, "scene_not_found");
  case NAMES_PREFAB: return checker_asset(checker, site, reference, "prefab_not_found");
  case NAMES_TABLE: return checker_asset(checker, site, reference, "table_not_found");
  case NAMES_LUA: return checker_lua(checker, site, reference);
  case NAMES_IMAGE:
  case NAMES_SOUND: return checker_media(checker, site, reference);
  default: return true; /* an action or an output, which only its targets can tell of */
  }
}
