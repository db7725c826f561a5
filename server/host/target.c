#include "host/target.h"

#include "host/loan.h"
#include "project/preload.h"
#include "project/stand_in.h"
#include "run/headroom.h"

static bool list_choices(Call *call, const SceneList *scenes, const Runs *runs) {
  if (!scenes->entries.count && !(runs && runs->all.count))
    return call_fail(call, ERROR_NOT_FOUND,
                     "The project has no scene yet. scene_create makes one.");
  error_fill(&call->error, ERROR_AMBIGUOUS,
             "Say which %s this is for:", runs && runs->all.count ? "`scene` or `run`" : "`scene`");
  for (size_t i = 0; runs && i < MIN(runs->all.count, ERROR_MAX_CHOICES / 2); i++)
    error_add_choice(&call->error, runs->all.items[runs->all.count - 1 - i]->handle);
  array_each (entry, &scenes->entries) error_add_choice(&call->error, entry->name);
  for (size_t i = 0; i < call->error.choice_count; i++)
    error_append(&call->error, " %.60s%s", call->error.choices[i],
                 i + 1 < call->error.choice_count ? "," : ".");
  error_append(&call->error, " project_info lists them all.");
  return false;
}

static bool is_read(const Call *call) { return call->tool->effect == EFFECT_READS; }

static bool is_at_stand_in(const Call *call) {
  return call_project(call) != call->workspace->project;
}

bool call_list_scenes(Call *call, SceneList *list) {
  if (!is_read(call) && !call_need_project(call)) return false;
  Project *project = call_project(call);
  bool is_slow = !is_at_stand_in(call) && project_is_slow_to_catch_up(project), ok = false;
  if (is_slow && !(call_need_project(call) && call_take_worker(call))) return false;
  with_project_if (call, is_slow) ok = project_list_scenes(project, list, &call->error);
  return ok;
}

Content *call_open_assets(Call *call) {
  Content *content = NULL;
  if (is_at_stand_in(call) && !call->workspace->is_changing_files)
    content = assets_content(call_project(call)->assets);
  else if (call_need_project(call) && call_take_worker(call))
    with_project (call) content = assets_content(call->workspace->project->assets);
  return call_hold_content(call, content);
}

/* `runs` are the other choices, or NULL. */
static const char *default_scene(Call *call, bool reads, const Runs *runs) {
  if (!is_read(call) && !call_need_project(call)) return NULL;
  Project *project = call_project(call);
  const Settings *settings = reads ? assets_settings(project->assets, &call->error) : NULL;
  if (reads && !settings) return NULL;
  if (settings && settings->start_scene) return arena_string(&call->arena, settings->start_scene);
  SceneList scenes = {0};
  const char *name = NULL;
  if (call_list_scenes(call, &scenes)) {
    if (scenes.entries.count == 1 && (reads || !runs || !runs->all.count))
      name = arena_string(&call->arena, scenes.entries.items[0].name);
    else
      list_choices(call, &scenes, runs);
  }
  scene_list_free(&scenes);
  return name;
}

/* A big scene is parsed off the loop. Calls that want it meanwhile wait, and keep their order. */
static void parse_scene(Call *call, void *preload) { preload_work(preload); }

static void wake_waiting(Workspace *workspace) {
  array_each (waiting, &workspace->awaiting_scenes) call_wake(*waiting);
  workspace->awaiting_scenes.count = 0;
}

void call_hold_scene(Call *call, Document *document) {
  if (document->is_held) return;
  document->is_held = true;
  document->holder = call->client.id;
  call->workspace->scenes_held++;
}

void call_hold_and_show_scene(Call *call, Document *document) {
  call_hold_scene(call, document);
  if (!worker_has_turn() ||
      !headroom_check(2 * (size_t)document->world->state.entities * BYTES_TO_COPY_AN_ENTITY, NULL))
    return;
  World *shown = document->shown = document->world, *copy = NULL;
  off_loop_if (document_is_big(document)) copy = document_copy_world(shown);
  document->world = copy;
}

void call_release_scene(Call *call, Document *document) {
  assert(document->is_held);
  if (document->shown) workspace_discard_world(call->workspace, document->shown);
  document->shown = NULL;
  document->is_held = false;
  call->workspace->scenes_held--;
  wake_waiting(call->workspace);
}

static bool after_parsing(Call *call, void *state) {
  Preload *preload = state;
  preload->is_done = true;
  wake_waiting(call->workspace);
  return call_restart(call, NULL);
}

/* False where the handler will be called again. */
static bool await_scene(Call *call, Document *document) {
  Preload *preload = preload_begin(document);
  if (preload) call->needs_project = true;
  if (preload) return !call_in_background(call, parse_scene, after_parsing, preload);
  if (!document->is_held && (!document->preload || document->preload->is_done)) return true;
  return call_wait_in(call, &call->workspace->awaiting_scenes);
}

/* Nobody sees a scene as it was before an edit that they have sent themselves. */
static bool may_read_shown(const Call *call, const Document *document) {
  if (!is_read(call) || (document->is_held && document->holder == call->client.id)) return false;
  array_each (waiting, &call->workspace->awaiting_scenes)
    if ((*waiting)->client.id == call->client.id) return false;
  return true;
}

static Document *find_in_stand_in(const Call *call, const char *name) {
  Document *document = project_find_scene(call_project(call), name, &(Error){0});
  return document && may_read_shown(call, document) &&
                 (document->world ||
                  (!call->workspace->is_changing_files && stand_in_open(document)))
             ? document
             : NULL;
}

static bool refresh_scene(Call *call, Document *document) {
  RefreshCost cost = document_refresh_cost(document);
  bool ok = cost == REFRESH_NEEDLESS;
  if (cost == REFRESH_SLOW && !(call_need_project(call) && call_take_worker(call))) return false;
  with_project_if (call, cost == REFRESH_SLOW) ok = ok || document_refresh(document, &call->error);
  return ok;
}

Document *call_open_scene(Call *call, const char *name, bool reads) {
  if (!name) name = default_scene(call, reads, NULL);
  if (!name) return NULL;
  Document *document = is_at_stand_in(call) ? find_in_stand_in(call, name) : NULL;
  if (document) return document;
  if ((!is_read(call) || is_at_stand_in(call)) && !call_need_project(call)) return NULL;
  document = project_find_scene(call->workspace->project, name, &call->error);
  if (document && document->shown && may_read_shown(call, document)) {
    Document *shown = arena_new(&call->arena, Document, 1);
    *shown = document_as_shown(document);
    return shown;
  }
  return document && await_scene(call, document) && refresh_scene(call, document) ? document : NULL;
}

static void release_content(Call *call, void *content) { content_release(content); }

Content *call_hold_content(Call *call, Content *content) {
  if (content) call_at_end(call, release_content, content_retain(content));
  return content;
}

Content *call_open_content(Call *call) {
  Project *project = call->workspace->project;
  if (!call_need_project(call) || !call_take_worker(call)) return NULL;
  SceneList list = {0};
  bool is_ready = project_list_scene_files(project, &list, &call->error);
  for (size_t i = 0; is_ready && i < list.entries.count; i++)
    is_ready = await_scene(call, project_document(project, list.entries.items[i].name));
  scene_list_free(&list);
  if (!is_ready) return NULL;
  /* By itself, so that the scenes can be read again while they are baked. */
  with_project_if (call, project_is_slow_to_catch_up(project)) project_catch_up(project);
  Content *content = NULL;
  with_project (call) content = project_content(project, &call->error);
  return content;
}

static bool open_target(Call *call, bool reads, Target *target) {
  const Runs *runs = workspace_runs(call->workspace);
  const char *scene = call_string(call, "scene"), *handle = call_string(call, "run");
  if (scene && handle)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "Give `scene` or `run`, not both: one is the scene being edited, the other a "
                     "running game.");
  if (!handle) handle = call->client.seat;
  if (!scene && !handle && reads && runs->all.count == 1 && !runs->all.items[0]->seating)
    handle = runs->all.items[0]->handle;
  if (handle) {
    OpenRun open;
    if (!call_open_run(call, handle, reads ? RUN_TO_READ : RUN_TO_OWN, &open)) return false;
    *target = (Target){open.game->world, open.game->content, .run = open.run};
    return true;
  }
  if (!scene) scene = default_scene(call, reads, runs);
  Document *document = scene ? call_open_scene(call, scene, reads) : NULL;
  if (document) *target = (Target){document->world, document->prefabs, .document = document};
  return document;
}

bool call_read_target(Call *call, Target *target) { return open_target(call, true, target); }
bool call_edit_target(Call *call, Target *target) { return open_target(call, false, target); }

bool call_optional_target(Call *call, Target *target) {
  *target = (Target){0};
  return call_read_target(call, target) ||
         (call->state == CALL_RUNNING && !call_json(call, "scene") && !call_json(call, "run"));
}

static bool is_worth_borrowing(const Call *call, const Target *target) {
  enum { HUGE_WORLD = 20000 }; /* entities */
  return target->world->state.entities >= HUGE_WORLD &&
         (target->run ? target->run->use == RUN_AT_REST
                      : !target->document->is_held && !is_at_stand_in(call));
}

bool call_prepare_search(Call *call, const Target *target) {
  return !is_worth_borrowing(call, target) ||
         ((target->run || call_need_project(call)) && call_take_worker(call));
}

/* A search may intern texts and run Lua, as other reads do, so they can't share the World. */
bool target_loan_begin(Call *call, const Target *target) {
  if (!worker_has_turn() || !is_worth_borrowing(call, target)) return false;
  if (target->run) return run_loan_begin(target->run, RUN_BEING_CHANGED);
  call_hold_scene(call, target->document);
  return worker_leave_loop();
}

void target_loan_end(Call *call, const Target *target) {
  if (target->run) {
    run_loan_end(target->run);
    return;
  }
  worker_rejoin_loop();
  call_release_scene(call, target->document);
}

void call_write_scene(Call *call, const Document *document) {
  write_string(&call->reply, "scene", document->name);
  write_number(&call->reply, "revision", (double)document->history.revision);
}

void call_write_target(Call *call, const Target *target) {
  if (target->run)
    call_write_run(call, target->run);
  else
    call_write_scene(call, target->document);
}
