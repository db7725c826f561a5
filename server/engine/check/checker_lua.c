/* Checks of a scene's Lua files, and of the names that stand in their strings. */
#include "engine/check/checker.h"
#include "engine/format/lua_source.h"
#include "engine/reflect/language.h"

static bool is_required(const FileNames *files, const Asset *script) {
  array_each (file, &files->required)
    if (*file == script) return true;
  return false;
}

/* Whether a component that runs a script has the value now, or its file may give it one. */
static bool may_have_value(const Game *game, Component *component, Text key) {
  const World *world = game->world;
  const ComponentType *type = component_type(world, component);
  array_each (output, &type->outputs)
    if (output->by == NAMES_KEY && output_read(world, (Output){component, output, key}).kind)
      return true;
  array_each (property, &type->properties) {
    if (property->names != NAMES_LUA) continue;
    const char *name = world_chars(world, component_get(world, component, property).text);
    const Asset *file = content_find(game->content, ASSET_LUA, name, NULL);
    /* One that is missing is reported for itself. */
    if (!file || lua_source_has_key(&file->bytes, world_chars(world, key))) return true;
  }
  return false;
}

static bool entity_may_have_value(const Game *game, Entity entity, Text key) {
  each_component (component, game->world, entity)
    if (may_have_value(game, component, key)) return true;
  return false;
}

void checker_script_value(Checker *checker, ProblemSite site, const Output *output) {
  Entity entity = output->component->entity;
  if (!checker->game || entity_may_have_value(checker->game, entity, output->argument)) return;
  const char *key = world_chars(checker->world, output->argument);
  array_each (file, &checker_files(checker)->required)
    if (lua_source_has_key(&(*file)->bytes, key)) return;
  checker_report(checker,
                 (Problem){SEVERITY_WARNING, "output_not_found", .site = site, .name = key},
                 "The script of \"%.100s\" never sets self.%.100s, so \"Value:%.100s\" is empty.",
                 entity_name(checker->world, entity), key, key);
}

/* Which script it is asked of is not known, so any will do. */
static void check_value_literal(Checker *checker, ProblemSite site, Text name) {
  const char *key = world_chars(checker->world, name);
  array_each (file, &checker->files.assets)
    if ((*file)->kind == ASSET_LUA && lua_source_has_key(&(*file)->bytes, key)) return;
  each_inside (entity, checker->world, WORLD_ROOT)
    if (entity_may_have_value(checker->game, entity, name)) return;
  checker_report(checker,
                 (Problem){SEVERITY_WARNING, "output_not_found", .site = site, .name = key},
                 "No script sets self.%.100s, so \"Value:%.100s\" is empty.", key, key);
}

static void check_literal(Checker *checker, const LuaLiteral *quoted) {
  const Content *content = checker->game->content;
  const char *name = world_chars(checker->world, quoted->text);
  ProblemSite site = {.file = quoted->script->path, .line = quoted->line};
  Reference reference = {quoted->kind, .name = quoted->text};
  Error error;
  if (quoted->kind == NAMES_KEY) {
    check_value_literal(checker, site, quoted->text);
  } else if (quoted->kind == NAMES_LUA) {
    if (!lua_source_find_required(content, name, &error))
      checker_report_missing(checker, (Problem){SEVERITY_WARNING, "script_not_found", .site = site},
                             &reference, &error);
  } else if (quoted->kind) {
    checker_name(checker, site, &reference, WORLD_ROOT);
  } else if (!checker->sink->skips_decoding && content_find(content, ASSET_MEDIA, name, NULL) &&
             !content_find_media(content, NAMES_NOTHING, name, &error)) {
    /* A script may show or play any file that it names. */
    checker_report(checker, (Problem){SEVERITY_WARNING, "asset_not_found", .site = site}, "%s",
                   error.message);
  }
}

void checker_lua_files(Checker *checker) {
  const FileNames *files = checker_files(checker);
  array_each (file, &files->assets)
    if ((*file)->kind == ASSET_LUA && !is_required(files, *file))
      world_language(checker->world)->lint(checker->game, *file, checker);
  array_each (quoted, &files->quoted) check_literal(checker, quoted);
}
