#include "project/rename/rename.h"

#include <strings.h>

#include "base/spelling.h"
#include "engine/check/checker.h"
#include "engine/edit/data_references.h"
#include "engine/edit/edit.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "engine/reflect/json_text.h"
#include "project/rename/renamer.h"

/* A scene or a prefab. A file keeps only what differs from its prefabs, so all are renamed in
 * memory first, copies and originals alike, and only then written. */
typedef struct {
  DraftFile *file;
  World *world;
  Asset *prefab; /* which owns the World; NULL for a scene */
  Buffer before; /* as it would have been written */
} Tree;

typedef struct {
  Renamer renamer;
  Content *prefabs;
  Array(Tree) trees;
  DraftFile *moved;
  char new_path[PATH_SIZE];
} Rename;

/* Reading and writing the trees */

static Buffer write_tree(const Rename *rename, const Tree *tree) {
  Buffer text = {0};
  if (tree->prefab)
    prefab_write(&text, rename->prefabs, tree->world, entity_child_at(tree->world, WORLD_ROOT, 0),
                 tree->prefab->name);
  else
    scene_write(&text, rename->prefabs, tree->world);
  return text;
}

static bool read_tree(Rename *rename, DraftFile *file) {
  Renamer *renamer = &rename->renamer;
  AssetKind kind;
  char name[PATH_SIZE];
  if (!draft_identify(file, &kind, name) || (kind != ASSET_SCENE && kind != ASSET_PREFAB))
    return true;
  if (!draft_load(renamer->draft, file, renamer->error)) return false;
  Tree tree = {file};
  if (kind == ASSET_SCENE) {
    tree.world = draft_read_scene(renamer->draft, file, rename->prefabs, renamer->error);
  } else {
    tree.prefab = (Asset *)content_find(rename->prefabs, kind, name, renamer->error);
    tree.world = tree.prefab ? tree.prefab->prefab : NULL;
  }
  if (!tree.world) return renamer_may_skip(renamer, file);
  tree.before = write_tree(rename, &tree);
  array_push(&rename->trees, tree);
  return true;
}

/* What is to be renamed */

static const struct {
  const char *what;
  NameKind kind;
} kinds[] = {{"entity", NAMES_ENTITY},     {"team", NAMES_TEAM},   {"message", NAMES_MESSAGE},
             {"kind", NAMES_CARD_KIND},    {"flag", NAMES_FLAG},   {"scene", NAMES_SCENE},
             {"variable", NAMES_VARIABLE}, {"table", NAMES_TABLE}, {"prefab", NAMES_PREFAB},
             {"asset", NAMES_IMAGE}};

static Content *list_names(const Draft *draft) {
  Content *names = content_create();
  array_each (file, &draft->files) {
    AssetKind kind;
    char name[PATH_SIZE];
    if (!draft_identify(file, &kind, name)) continue;
    Asset *asset = asset_create(kind, name);
    asset->path = memory_copy_string(file->path);
    content_add(names, asset);
    asset_release(asset);
  }
  return names;
}

/* All from the first dot of a file's own name on: ".sprite.json". */
static const char *ending_of(const Asset *asset) {
  return asset->kind == ASSET_MEDIA
             ? string_find_or_end(path_last_name(asset->name), '.')
             : strstr(asset->path + strlen(asset_folder(asset->kind)), asset->name) +
                   strlen(asset->name);
}

/* `to` may have the folder and the ending, or not. */
static bool choose_path(Rename *rename, const char *to) {
  Renamer *renamer = &rename->renamer;
  const Asset *old = renamer->old;
  const char *folder = asset_folder(old->kind), *ending = ending_of(old);
  bool has_ending = path_ends_with(to, ending);
  if (old->kind == ASSET_MEDIA && strchr(path_last_name(to), '.')) {
    has_ending = true;
    if (!path_ends_with(to, path_ends_with(ending, ".json") || !*ending ? ending
                                                                        : strrchr(ending, '.')))
      return error_set(renamer->error, ERROR_INVALID_ARGUMENT,
                       "A rename does not change a file's format, so keep the ending %.40s.",
                       ending);
  }
  Buffer given = {0};
  if (*folder && !path_is_within(to, folder)) buffer_format(&given, "%s/", folder);
  buffer_format(&given, "%s%s", to, has_ending ? "" : ending);
  bool is_clean = path_clean(buffer_string(&given), rename->new_path, renamer->error);
  buffer_free(&given);
  if (!is_clean) return false;
  DraftFile file = {rename->moved->kind, rename->new_path};
  AssetKind kind;
  char name[PATH_SIZE];
  if (!draft_identify(&file, &kind, name) || kind != old->kind || path_is_hidden(file.path))
    return error_set(renamer->error, ERROR_INVALID_ARGUMENT,
                     "\"%.200s\" won't do as its name: a game would not find %.300s.", to,
                     file.path);
  const Asset *taken = content_lookup(renamer->names, kind, name);
  if (taken && taken != old)
    return error_set(renamer->error, ERROR_CONFLICT, "%.300s is there already.", taken->path);
  renamer->to = text_of(renamer->scratch->texts, name);
  return true;
}

static bool find_file(Rename *rename, const char *from, const char *to) {
  static const NameKind names_of[] = {
      [ASSET_SCENE] = NAMES_SCENE, [ASSET_PREFAB] = NAMES_PREFAB, [ASSET_TABLE] = NAMES_TABLE,
      [ASSET_STEPS] = NAMES_KEY,   [ASSET_LUA] = NAMES_LUA,       [ASSET_MEDIA] = NAMES_IMAGE};
  Renamer *renamer = &rename->renamer;
  AssetKind kind;
  name_kind_is_asset(renamer->kind, &kind);
  if (kind == ASSET_MEDIA) asset_identify(from, &kind, (char[PATH_SIZE]){0}); /* by its path */
  renamer->kind = names_of[kind];
  renamer->names = list_names(renamer->draft);
  renamer->old = content_find(renamer->names, kind, from, renamer->error);
  if (!renamer->old) return false;
  renamer->from = text_of(renamer->scratch->texts, renamer->old->name);
  rename->moved = draft_find(renamer->draft, renamer->old->path);
  if (kind == ASSET_SCENE && !rename->moved->document)
    return error_set(renamer->error, ERROR_REFUSED, "%.300s is broken, so mend it first.",
                     rename->moved->path);
  return choose_path(rename, to) && draft_load(renamer->draft, rename->moved, renamer->error);
}

typedef struct {
  Renamer *renamer;
  Nearest nearest;
  bool is_team;
  Map teams, patterns; /* of one tree; a pattern is a message with a TEAM_PLACEHOLDER */
} Survey;

static Text survey_reference(void *context, const Reference *reference) {
  Survey *survey = context;
  Renamer *renamer = survey->renamer;
  Texts *texts = renamer->scratch->texts;
  Text name = reference->name;
  if (reference->kind == renamer->kind) nearest_offer(&survey->nearest, text_chars(texts, name));
  survey->is_team |= reference->kind == NAMES_TEAM && text_same(texts, name, renamer->from);
  if (reference->kind == NAMES_TEAM && name) map_set(&survey->teams, name, true);
  if (reference->kind == NAMES_MESSAGE && strstr(text_chars(texts, name), TEAM_PLACEHOLDER))
    map_set(&survey->patterns, name, true);
  return name;
}

/* The messages that are made of a team's name follow the team, and can't be renamed alone. */
static void survey_patterns(Survey *survey, const DraftFile *file) {
  Renamer *renamer = survey->renamer;
  Texts *texts = renamer->scratch->texts;
  each_entry (pattern, &survey->patterns) {
    if (renamer->kind == NAMES_TEAM)
      map_set(&renamer->messages,
              text_folded(texts, pattern_fill(texts, pattern->key, renamer->from)),
              pattern_fill(texts, pattern->key, renamer->to));
    if (renamer->kind != NAMES_MESSAGE) continue;
    each_entry (team, &survey->teams) {
      if (!text_same(texts, pattern_fill(texts, pattern->key, team->key), renamer->from)) continue;
      json_array_append_new(
          renamer->report.warnings,
          json_sprintf("%s still makes \"%s\" of \"%s\" and the team \"%s\". Change one of those.",
                       file->path, text_chars(texts, renamer->from),
                       text_chars(texts, pattern->key), text_chars(texts, team->key)));
      break;
    }
  }
  map_free(&survey->teams);
  map_free(&survey->patterns);
}

static void survey_actions(Renamer *renamer) {
  const Registry *registry = renamer->scratch->engine->registry;
  Texts *texts = renamer->scratch->texts;
  for (size_t i = 0; i < registry->type_count; i++)
    array_each (action, &registry->types[i]->actions)
      for (const char *const *sent = action->sends; sent && *sent; sent++)
        if (text_same(texts, text_of(texts, *sent), renamer->from))
          json_array_append_new(
              renamer->report.warnings,
              json_sprintf("The action %s always sends \"%s\" by that name.", action->name, *sent));
}

static bool has_entity_named(const World *world, Text name) {
  each_inside (entity, world, WORLD_ROOT)
    if (entity_node(world, entity)->name == name) return true;
  return false;
}

static bool survey_trees(Rename *rename, Survey *survey) {
  Renamer *renamer = &rename->renamer;
  bool is_entity = false;
  array_each (tree, &rename->trees) {
    references_in_world(tree->world, (Visitor){survey_reference, survey});
    survey_patterns(survey, tree->file);
    bool has_old = has_entity_named(tree->world, renamer->from);
    is_entity |= has_old;
    if (renamer->kind != NAMES_ENTITY) continue;
    each_inside (entity, tree->world, WORLD_ROOT)
      nearest_offer(&survey->nearest, entity_name(tree->world, entity));
    if (has_old && renamer->from != renamer->to && has_entity_named(tree->world, renamer->to))
      return error_set(renamer->error, ERROR_CONFLICT,
                       "%.300s has an entity \"%.100s\" already, so what names either would then "
                       "mean both. Choose another name.",
                       tree->file->path, world_chars(tree->world, renamer->to));
  }
  if (renamer->kind == NAMES_MESSAGE) survey_actions(renamer);
  renamer->is_namesake = is_entity && survey->is_team;
  return true;
}

/* Rewriting */

static void note_entity(Renamer *renamer, const World *world, Entity entity, const char *key) {
  Buffer place = {0};
  entity_print_path(&place, world, entity);
  buffer_format(&place, "'s %s", key);
  renamer_note(renamer, buffer_string(&place), world_chars(world, renamer->from),
               world_chars(world, renamer->to));
  buffer_free(&place);
}

static void rewrite_entity(Renamer *renamer, Edit *edit, Entity entity) {
  World *world = edit->world;
  Node *node = entity_node(world, entity);
  Text prefab = renamer_map(renamer, NAMES_PREFAB, node->prefab, false);
  if (prefab != node->prefab) note_entity(renamer, world, entity, "prefab");
  node->prefab = prefab;
  if (renamer->kind != NAMES_ENTITY) return;
  each_component (component, world, entity)
    array_each (field, &component_type(world, component)->properties) {
      if (field->kind != KIND_DATA) continue;
      Value data = references_in_data(world, component, field, (Visitor){renamer_visit, renamer},
                                      (Visitor){0});
      if (data.text == component_get(world, component, field).text) continue;
      note_entity(renamer, world, entity, field->key);
      component_set(world, component, field, data);
    }
  if (node->name != renamer->from) return;
  note_entity(renamer, world, entity, "name");
  entity_set(world, entity, ENTITY_NAME, value_text(renamer->to));
}

static void rewrite_tree(Rename *rename, const Tree *tree) {
  Renamer *renamer = &rename->renamer;
  World *world = tree->world;
  Edit edit = {world, rename->prefabs};
  EditResult result = {0};
  renamer->file = tree->file;
  edit_begin(&edit);
  edit_rewrite(&edit, (Visitor){renamer_visit, renamer}, &result);
  if (!tree->prefab && renamer->kind == NAMES_TEAM &&
      text_same(world->texts, renamer->from, TEXT_PLAYER))
    edit_name_implied_team(&edit, renamer->to, &result);
  array_each (rewrite, &result.rewrote) {
    Buffer place = {0};
    reference_print_place(&place, world, &rewrite->where);
    renamer_note(renamer, buffer_string(&place), world_chars(world, rewrite->where.name),
                 world_chars(world, rewrite->to));
    buffer_free(&place);
  }
  each_inside (entity, world, WORLD_ROOT) rewrite_entity(renamer, &edit, entity);
  array_each (script, &world->scripts) {
    json_t *steps = json_from_text(world->texts, script->steps);
    rename_in_step_values(renamer, steps);
    script->steps = json_to_text(world->texts, steps);
    json_decref(steps);
  }
  array_free(&result.rewrote);
  edit_free(&edit);
}

/* Copies now name the prefab by its new name, and must find it by that to be written. */
static void file_prefab_anew(Rename *rename, Tree *tree) {
  Asset *anew = asset_at(rename->new_path);
  anew->prefab = tree->prefab->prefab;
  tree->prefab->prefab = NULL;
  tree->prefab = anew;
  content_add(rename->prefabs, anew);
  asset_release(anew);
  tree->before.length = 0; /* it may have its entity's name from its file, so write that out */
}

static void rewrite_trees(Rename *rename) {
  const Renamer *renamer = &rename->renamer;
  array_each (tree, &rename->trees) rewrite_tree(rename, tree);
  array_each (tree, &rename->trees)
    if (tree->prefab && tree->file == rename->moved && renamer->from != renamer->to)
      file_prefab_anew(rename, tree);
  array_each (tree, &rename->trees) {
    Buffer text = write_tree(rename, tree);
    if (buffer_equal(&text, &tree->before))
      buffer_free(&text);
    else
      draft_replace(tree->file, text);
  }
}

static bool rewrite_file(Renamer *renamer, DraftFile *file) {
  AssetKind kind = ASSET_STEPS; /* a test and the settings are such JSON too */
  draft_identify(file, &kind, (char[PATH_SIZE]){0});
  bool is_media = renamer->kind == NAMES_IMAGE, is_tree = kind <= ASSET_PREFAB;
  if (kind == ASSET_MEDIA && !(is_media && path_ends_with(file->path, ".json"))) return true;
  renamer->file = file;
  if (!draft_load(renamer->draft, file, renamer->error)) return false;
  if (kind == ASSET_TABLE) return rename_in_table(renamer, file);
  if (kind != ASSET_LUA && !is_tree && !rename_in_json(renamer, file)) return false;
  /* Whatever a scene still has of a picture's or a sound's name is worth a look. */
  if (kind == ASSET_LUA || renamer->from != renamer->to)
    rename_mention_lines(renamer, file, kind != ASSET_LUA && !(is_tree && is_media));
  return true;
}

static bool find_name(Renamer *renamer, const char *from, const char *to) {
  Texts *texts = renamer->scratch->texts;
  renamer->from = text_of(texts, from);
  if (renamer->kind == NAMES_ENTITY && (strpbrk(from, "/#") || strpbrk(to, "/#")))
    return error_set(renamer->error, ERROR_INVALID_ARGUMENT,
                     "Everywhere, all entities of a name are renamed, so give names without / or "
                     "#. entity_update renames one entity.");
  return edit_parse_name(texts, from, &renamer->from, renamer->error) &&
         edit_parse_name(texts, to, &renamer->to, renamer->error);
}

static bool perform(Rename *rename, const char *what, const char *from, const char *to) {
  Renamer *renamer = &rename->renamer;
  Survey survey = {renamer, {.wanted = from}};
  bool is_file = name_kind_is_asset(renamer->kind, &(AssetKind){0});
  if (!(is_file ? find_file(rename, from, to) : find_name(renamer, from, to))) return false;
  rename->prefabs = draft_read_prefabs(renamer->draft, renamer->error);
  if (!rename->prefabs) return false;
  array_each (file, &renamer->draft->files)
    if (!read_tree(rename, file)) return false;
  if (!survey_trees(rename, &survey)) return false;
  rewrite_trees(rename);
  array_each (file, &renamer->draft->files)
    if (!rewrite_file(renamer, file)) return false;
  if (is_file) {
    free(rename->moved->path);
    rename->moved->path = memory_copy_string(rename->new_path);
  }
  if (is_file || json_array_size(renamer->report.rewrote)) return true;
  error_fill(renamer->error, ERROR_NOT_FOUND, "Nothing in the project%s names the %s \"%.100s\".",
             json_array_size(renamer->report.mentions) ? " but Lua, which is not rewritten," : "",
             what, from);
  return nearest_explain(&survey.nearest, renamer->error);
}

bool rename_everywhere(Draft *draft, const char *what, const char *from, const char *to,
                       RenameReport report, Error *error) {
  Rename rename = {{draft, world_create(draft->project->engine), report, error}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (strcmp(kinds[i].what, what) == 0) rename.renamer.kind = kinds[i].kind;
  assert(rename.renamer.kind);
  bool ok = perform(&rename, what, from, to);
  array_each (tree, &rename.trees) {
    if (!tree->prefab) world_destroy(tree->world);
    buffer_free(&tree->before);
  }
  array_free(&rename.trees);
  content_release(rename.prefabs);
  content_release(rename.renamer.names);
  map_free(&rename.renamer.messages);
  world_destroy(rename.renamer.scratch);
  return ok;
}
