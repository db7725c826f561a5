/* Whether each kind of name finds something. */
#include <assert.h>

#include "base/spelling.h"
#include "engine/check/checker.h"
#include "engine/reflect/language.h"
#include "engine/reflect/tag.h"
#include "engine/steps/script.h"

bool name_kind_is_asset(NameKind kind, AssetKind *asset) {
  switch (kind) {
  case NAMES_SCENE: *asset = ASSET_SCENE; return true;
  case NAMES_PREFAB: *asset = ASSET_PREFAB; return true;
  case NAMES_TABLE: *asset = ASSET_TABLE; return true;
  case NAMES_LUA: *asset = ASSET_LUA; return true;
  case NAMES_IMAGE:
  case NAMES_FONT:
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
  assert(problem.code && !problem.fix);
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

/* Each `find_` function tells whether a name exists, and otherwise fills the error. */

static bool find_declared(Checker *checker, const Reference *reference, Error *error) {
  return checker_is_declared(checker, reference->kind, reference->name, error);
}

/* Flags and variables outlast a scene, so any scene of the project may set them. */
static bool find_in_project(Checker *checker, const Reference *reference, Error *error) {
  Checker *project = checker->project;
  if (!project || find_declared(checker, reference, NULL)) return true;
  Text name = text_of(project->world->texts, world_chars(checker->world, reference->name));
  return checker_is_declared(project, reference->kind, name, error);
}

static bool find_asset(Checker *checker, const Reference *reference, Error *error) {
  AssetKind kind = ASSET_MEDIA;
  name_kind_is_asset(reference->kind, &kind);
  const char *name = world_chars(checker->world, reference->name);
  return content_find(checker->open_files(checker, kind), kind, name, error);
}

static bool find_script(Checker *checker, const Reference *reference, Error *error) {
  const World *world = checker->world;
  Text key = text_format(world->texts, "script %u", reference->name);
  if (map_get(&checker->answers, key) || script_is_null(world->texts, reference->name)) return true;
  if (!script_find(world, checker->open_files(checker, ASSET_STEPS), reference->name, error))
    return false;
  map_set(&checker->answers, key, 1);
  return true;
}

static bool find_input(Checker *checker, const Reference *reference, Error *error) {
  return input_find(checker->world->texts, checker->open_files(checker, ASSET_STEPS),
                    world_chars(checker->world, reference->name), error);
}

/* A missing table is reported for the property that names it. */
static bool find_in_table(Checker *checker, const Reference *reference, Error *error) {
  const World *world = checker->world;
  const char *table = world_chars(world, reference_owner(world, reference));
  const Asset *asset =
      content_find(checker->open_files(checker, ASSET_TABLE), ASSET_TABLE, table, NULL);
  return !asset || (reference->kind == NAMES_ROW ? table_row : table_column)(
                       asset->table, world_chars(world, reference->name), error) >= 0;
}

static bool find_in_other_scene(Checker *checker, const Reference *reference, Error *error) {
  if (!reference->component) return true;
  const World *world = checker->world;
  Game *other = checker_preview(checker, world_chars(world, reference_owner(world, reference)));
  const char *name = world_chars(world, reference->name);
  if (!other || lookup_nearest(other->world, WORLD_ROOT, text_of(other->texts, name)).slot)
    return true;
  lookup_entity(other->world, name, error);
  return false;
}

/* Actions and outputs have no rule here, since they depend on the entities that they are for. */
static const struct {
  bool (*find)(Checker *checker, const Reference *reference, Error *error);
  Severity severity;
  const char *code;
} RULES[NAME_KIND_COUNT] = {
    [NAMES_NOTHING] = {find_in_other_scene, SEVERITY_ERROR, "entity_not_found"},
    [NAMES_MESSAGE] = {find_declared, SEVERITY_WARNING, "message_never_sent"},
    [NAMES_TEAM] = {find_declared, SEVERITY_WARNING, "team_not_found"},
    [NAMES_CARD_KIND] = {find_declared, SEVERITY_WARNING, "kind_not_found"},
    [NAMES_FLAG] = {find_in_project, SEVERITY_WARNING, "flag_never_set"},
    [NAMES_VARIABLE] = {find_in_project, SEVERITY_WARNING, "variable_never_set"},
    [NAMES_ROW] = {find_in_table, SEVERITY_ERROR, "bad_value"},
    [NAMES_COLUMN] = {find_in_table, SEVERITY_ERROR, "bad_value"},
    [NAMES_INPUT] = {find_input, SEVERITY_ERROR, "input_not_found"},
    [NAMES_SCRIPT] = {find_script, SEVERITY_ERROR, "script_not_found"},
    [NAMES_SCENE] = {find_asset, SEVERITY_ERROR, "scene_not_found"},
    [NAMES_PREFAB] = {find_asset, SEVERITY_ERROR, "prefab_not_found"},
    [NAMES_TABLE] = {find_asset, SEVERITY_ERROR, "table_not_found"},
    [NAMES_LUA] = {find_asset, SEVERITY_ERROR, "script_not_found"},
    [NAMES_IMAGE] = {find_asset, SEVERITY_ERROR, "asset_not_found"},
    [NAMES_FONT] = {find_asset, SEVERITY_ERROR, "asset_not_found"},
    [NAMES_SOUND] = {find_asset, SEVERITY_ERROR, "asset_not_found"},
};

/* Entities. */

bool entity_meets_needs(const World *world, Entity entity, const char *needs) {
  if (!needs) return true;
  each_component (component, world, entity)
    if (type_is_needed(component_type(world, component), needs)) return true;
  return false;
}

static size_t count_nearest(Checker *checker, Text name, Entity from, Entity first,
                            const char *needs) {
  Text key = checker_cache_key(checker, "nearest", name, from, first,
                               text_of(checker->world->texts, needs));
  if (!map_get(&checker->answers, key)) {
    Entities nearest = {0};
    lookup_all_nearest(checker->world, from, name, &nearest);
    uint32_t count = 0;
    array_each (entity, &nearest) count += entity_meets_needs(checker->world, *entity, needs);
    map_set(&checker->answers, key, count + 1);
    array_free(&nearest);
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

/* Some properties take a team as "team:Red" and some as "Red". Reports the one for the other. */
static bool report_team_spelling(Checker *checker, ProblemSite site, const Reference *reference) {
  Texts *texts = checker->world->texts;
  const Field *field = reference->field;
  const char *name = text_chars(texts, reference->name), *bare = tag_skip(name, "team:");
  bool needs_tag = field->tag && field->tag_names == NAMES_TEAM;
  if (!needs_tag && !(bare && reference->kind == NAMES_ENTITY_OR_TEAM)) return false;
  Text team = bare ? text_of(texts, bare) : reference->name;
  if (!checker_is_declared(checker, NAMES_TEAM, team, NULL)) return false;
  Problem problem = {SEVERITY_ERROR, "entity_not_found", .site = site, .name = name};
  problem.meant =
      needs_tag ? text_chars(texts, text_format(texts, "%s%s", field->tag, name)) : bare;
  if (checker_is_listing(checker))
    problem.fix = checker_fix_name(checker, site, reference, problem.meant);
  checker_report(checker, problem,
                 "There is no entity \"%.100s\". For the team, write \"%.100s\" here.", name,
                 problem.meant);
  return true;
}

static bool check_entity(Checker *checker, ProblemSite site, const Reference *reference,
                         Entity from) {
  const World *world = checker->world;
  const char *name = world_chars(world, reference->name), *needs = reference->field->needs;
  bool is_list = reference->field->kind == KIND_NAMES;
  Entity first = script_find_entity(world, from, reference->name, reference->script ? needs : NULL);
  if (!first.slot) {
    if (checker_is_declared(checker, NAMES_ENTITY, reference->name, NULL)) return true;
    if (report_team_spelling(checker, site, reference)) return false;
    Error error;
    lookup_entity(world, name, checker_error_if_listing(checker, &error));
    return checker_report_missing(
        checker, (Problem){SEVERITY_ERROR, "entity_not_found", .site = site}, reference, &error);
  }
  if (!entity_meets_needs(world, first, needs) &&
      !(is_list && count_nearest(checker, reference->name, from, first, needs))) {
    checker_report(checker, (Problem){SEVERITY_ERROR, "missing_component", .site = site},
                   "\"%.100s\" has no %s, which is needed here.", name, needs);
    return false;
  }
  if (is_list || !checker->game) return true;
  size_t count =
      count_nearest(checker, reference->name, from, first, reference->script ? needs : NULL);
  if (count > 1) report_ambiguous(checker, site, reference, first, count);
  return true;
}

/* A script that exists must also compile, and a picture, sound or font must decode. */
static bool check_loads(Checker *checker, ProblemSite site, const Reference *file) {
  const char *name = world_chars(checker->world, file->name);
  Problem problem = {SEVERITY_ERROR, "script_error", .site = site};
  Error error;
  if (file->kind == NAMES_LUA) {
    Game *game = checker->game;
    if (!game || world_language(game->world)->load(game, name, &(Actions){0}, &error)) return true;
  } else {
    if (!NAME_IS_MEDIA(file->kind) || checker->sink->skips_decoding ||
        content_find_media(checker->open_files(checker, ASSET_MEDIA), file->kind, name, &error))
      return true;
    problem.code = "asset_not_found";
    if (site.line) problem.severity = SEVERITY_WARNING;
  }
  checker_report(checker, problem, "%s", error.message);
  return false;
}

bool checker_name(Checker *checker, ProblemSite site, const Reference *reference, Entity from) {
  NameKind kind = reference->kind;
  assert((size_t)kind < COUNT_OF(RULES));
  if (reference->declares || (kind == NAMES_ENTITY_OR_TEAM &&
                              checker_is_declared(checker, NAMES_TEAM, reference->name, NULL)))
    return true;
  if (kind == NAMES_ENTITY || kind == NAMES_ENTITY_OR_TEAM)
    return check_entity(checker, site, reference, from);
  Error error;
  if (!RULES[kind].find ||
      RULES[kind].find(checker, reference, checker_error_if_listing(checker, &error)))
    return check_loads(checker, site, reference);
  Problem problem = {RULES[kind].severity, RULES[kind].code, .site = site};
  return checker_report_missing(checker, problem, reference, &error);
}
