/* scene_check: the problems of one scene, or of the whole project. */
#include <assert.h>

#include "engine/check/checker.h"
#include "engine/format/unknown.h"
#include "host/loan.h"
#include "host/target.h"
#include "project/files/media_file.h"
#include "project/project.h"
#include "render/typefaces.h"
#include "tools/handlers.h"
#include "tools/name_warnings.h"
#include "tools/page.h"

typedef struct {
  ProblemSink sink;
  Call *call;
  Page page;
  size_t errors, warnings;
  const char *scene; /* the one being checked */
  const World *document;

  Content *content;
  Typefaces typefaces;
  SceneList scenes;
  size_t next_scene;
} Checking;

static bool lists_next(ProblemSink *sink) {
  const Page *page = &CONTAINER_OF(sink, Checking, sink)->page;
  return page->total >= page->first && page->written < page->limit && !page->is_full;
}

static void write_site(JsonWriter *reply, const ProblemSite *site) {
  Buffer text = {0};
  if (site->file) write_string(reply, "file", site->file);
  if (site_has_entity(site)) {
    assert(site->world);
    entity_print_path(&text, site->world, site->entity);
    write_object(reply, "entity");
    write_number(reply, "id", site->entity.id);
    write_string(reply, "name", entity_name(site->world, site->entity));
    write_string(reply, "path", buffer_string(&text));
    write_object_end(reply);
  } else {
    write_null(reply, "entity");
  }
  text.length = 0;
  if (site->component) site_print_component(&text, site);
  write_string(reply, "component", site->component ? buffer_string(&text) : NULL);
  write_string(reply, "property", site->property);
  if (site->script) write_string(reply, "script", site->script);
  buffer_free(&text);
}

static void add_problem(ProblemSink *sink, const Problem *problem, const char *sentence) {
  Checking *checking = CONTAINER_OF(sink, Checking, sink);
  ++*(problem->severity == SEVERITY_ERROR ? &checking->errors : &checking->warnings);
  if (!page_next(&checking->page)) return;
  JsonWriter *reply = &checking->call->reply;
  Buffer message = {0};
  write_object(reply, NULL);
  write_string(reply, "severity", problem->severity == SEVERITY_ERROR ? "error" : "warning");
  write_string(reply, "code", problem->code);
  write_string(reply, "scene", checking->scene);
  write_site(reply, &problem->site);
  problem_print(&message, problem, sentence);
  write_string(reply, "message", buffer_string(&message));
  if (problem->fix) write_json(reply, "fix", problem->fix);
  write_object_end(reply);
  buffer_free(&message);
}

static bool can_draw(ProblemSink *sink, const char *words, const char *font, Error *error) {
  return typefaces_can_draw(&CONTAINER_OF(sink, Checking, sink)->typefaces, words, font, error);
}

static void add_broken(Checking *checking, const Error *error) {
  add_problem(&checking->sink, &(Problem){SEVERITY_ERROR, .code = "broken_file"}, error->message);
}

static void add_unknown(void *context, const Unknown *unknown) {
  Checking *checking = context;
  bool is_prefab = strcmp(unknown->code, "missing_prefab") == 0;
  Problem problem = {
      unknown_is_fatal(unknown) ? SEVERITY_ERROR : SEVERITY_WARNING,
      is_prefab ? "prefab_not_found" : unknown->code,
      .site = {checking->document, unknown->entity, unknown->component, .property = unknown->key}};
  add_problem(&checking->sink, &problem, unknown->error->message);
}

/* It is baked here, since one that lacks a prefab can't be played and still has other problems. */
static Asset *check_and_bake(Checking *checking, const Document *document) {
  const World *world = checking->document = document->world;
  each_inside (entity, world, WORLD_ROOT)
    if (entity_is_root(entity) || entity_has_unknown(document->prefabs, world, entity))
      unknown_visit(document->prefabs, world, entity, add_unknown, checking);
  Asset *scene = asset_create(ASSET_SCENE, document->name);
  world_bake(world, &scene->bytes);
  return scene;
}

static void check_scene(Checking *checking, const char *name) {
  Call *call = checking->call;
  Project *project = call->workspace->project;
  const Document *known = project_document(project, name);
  Asset *scene = NULL;
  checking->scene = name;
  with_project_if (call, known->world && document_is_big(known)) {
    Error error;
    const Document *document = project_scene(project, name, &error);
    if (document)
      scene = check_and_bake(checking, document);
    else
      add_broken(checking, &error);
  }
  if (scene) call_check_scene(call, checking->content, scene, &checking->sink, NULL);
  asset_release(scene);
}

static void check_files(Checking *checking, Project *project) {
  Error error;
  const Settings *settings = assets_settings(project->assets, &error);
  if (!settings) add_broken(checking, &error);
  for (size_t i = 0; settings && i < json_array_size(settings->warnings); i++)
    add_problem(&checking->sink, &(Problem){SEVERITY_WARNING, .code = "unknown_key"},
                json_string_value(json_array_get(settings->warnings, i)));
  if (settings && settings->start_scene &&
      !project_find_scene(project, settings->start_scene, &error))
    add_problem(&checking->sink,
                &(Problem){SEVERITY_ERROR, "scene_not_found", .site.file = SETTINGS_PATH},
                error.message);
  array_each (asset, &checking->content->assets)
    if ((*asset)->problem && (*asset)->kind != ASSET_SCENE) add_broken(checking, (*asset)->problem);
}

static bool finish(Checking *checking) {
  page_end(&checking->page);
  write_number(&checking->call->reply, "errors", (double)checking->errors);
  write_number(&checking->call->reply, "warnings", (double)checking->warnings);
  return true;
}

/* Other clients are served between one scene and the next. */
static bool check_next_scene(Call *call, void *state) {
  Checking *checking = state;
  if (call_is_cancelled(call)) return call_fail(call, ERROR_REFUSED, "The check was cancelled.");
  if (checking->next_scene == checking->scenes.entries.count) return finish(checking);
  const char *name = checking->scenes.entries.items[checking->next_scene].name;
  if (project_document(call->workspace->project, name)->is_held)
    return call_wait(call, WORKSPACE_TICK, check_next_scene, checking);
  checking->next_scene++;
  check_scene(checking, name);
  call_progress(call, (double)checking->next_scene, (double)checking->scenes.entries.count);
  return call_continue(call, check_next_scene, checking);
}

/* Off the loop, since it is slow. The assets keep what it finds. */
static void decode_media(Call *call, void *state) {
  const Checking *checking = state;
  array_each (asset, &checking->content->assets)
    if (media_file_is_meant(*asset) && !call_is_cancelled(call)) asset_media_info(*asset);
}

static bool check_media(Call *call, void *state) {
  Checking *checking = state;
  array_each (asset, &checking->content->assets) {
    if (!media_file_is_meant(*asset) || call_is_cancelled(call)) continue;
    Error error;
    if (!content_find_media(checking->content, NAMES_NOTHING, (*asset)->name, &error))
      add_problem(&checking->sink,
                  &(Problem){SEVERITY_WARNING, "broken_file", .site.file = (*asset)->path},
                  error.message);
  }
  return check_next_scene(call, checking);
}

static void release(Call *call, void *state) {
  Checking *checking = state;
  typefaces_free(&checking->typefaces);
  content_release(checking->content);
  scene_list_free(&checking->scenes);
}

bool tool_scene_check(Call *call) {
  Project *project = call->workspace->project;
  const char *name = call_string(call, "scene");
  if (!call_need_project(call) || !call_take_worker(call)) return false;
  const Document *only = name ? project_find_scene(project, name, &call->error) : NULL;
  Content *content = only || !name ? call_open_content(call) : NULL;
  if (!content) return false;

  Checking *checking = arena_new(&call->arena, Checking, 1);
  *checking = (Checking){{lists_next, add_problem, .can_draw = can_draw},
                         call,
                         .content = content_retain(content),
                         .typefaces.content = content};
  call_at_end(call, release, checking);
  if (only) {
    const Document *loaded = project_scene(project, name, NULL);
    write_string(&call->reply, "scene", only->name);
    if (loaded) write_number(&call->reply, "revision", (double)loaded->history.revision);
  } else if (!project_list_scenes(project, &checking->scenes, &call->error)) {
    return false;
  }
  if (!page_begin(&checking->page, call, "problems")) return false;
  if (only) {
    check_scene(checking, only->name);
    return finish(checking);
  }
  check_files(checking, project);
  return call_in_background(call, decode_media, check_media, checking);
}
