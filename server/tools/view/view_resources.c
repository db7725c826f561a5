/* Draw lists, pictures and sounds, input settings and scene files, as resources. */
#include "tools/view/view_resources.h"

#include "base/number.h"
#include "engine/format/scene_file.h"
#include "engine/format/writer.h"
#include "export/page.h"
#include "host/loan.h"
#include "host/target.h"
#include "project/files/media_file.h"
#include "project/files/picture_file.h"
#include "project/project.h"
#include "render/list_json.h"
#include "render/overlay.h"
#include "tools/view/render_source.h"

/* diorama://draw/run/HANDLE and diorama://draw/scene/NAME, with options after a "?". */

typedef struct {
  RenderSource *source;
  ViewOptions options;
  unsigned overlays;
  const char *frame; /* NULL for the present */
} DrawJob;

static bool parse_numbers(const char *text, double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    size_t length = strcspn(text, ",");
    bool is_last = !text[length];
    if (!number_parse(text, length, &numbers[i]) || is_last != (i == count - 1)) return false;
    text += length + 1;
  }
  return true;
}

static bool parse_side(const char *text, int *side) {
  double pixels;
  if (!parse_numbers(text, &pixels, 1) || pixels < 1 || pixels > PICTURE_SIDE_LIMIT) return false;
  *side = (int)pixels;
  return true;
}

static bool parse_area(const char *text, ViewOptions *options) {
  double box[4];
  if (!parse_numbers(text, box, COUNT_OF(box)) || box[2] <= 0 || box[3] <= 0) return false;
  options->has_area = true;
  options->area = (Rect){{box[0], box[1]}, {box[0] + box[2], box[1] + box[3]}};
  return true;
}

static bool parse_options(DrawJob *job, char *query, Error *error) {
  for (char *value; (value = strsep(&query, "&"));) {
    const char *key = strsep(&value, "=");
    if (!*key) continue;
    if (value && strcmp(key, "overlay") == 0) {
      if (!overlays_parse(value, &job->overlays, error)) return false;
    } else if (value && strcmp(key, "frame") == 0) {
      job->frame = value;
    } else if (!value ||
               !((strcmp(key, "width") == 0 && parse_side(value, &job->options.width)) ||
                 (strcmp(key, "height") == 0 && parse_side(value, &job->options.height)) ||
                 (strcmp(key, "area") == 0 && parse_area(value, &job->options)))) {
      return error_set(error, ERROR_INVALID_ARGUMENT,
                       "A view can't take that \"%.40s\". Its options are like "
                       "?width=960&height=540&area=-8,-4.5,16,9&overlay=names,grid&frame=30.",
                       key);
    }
  }
  return true;
}

/* A page then reports each move of the mouse, which would otherwise only swell the run's log. */
static bool follows_pointer(const Content *content) {
  array_each (asset, &content->assets) {
    const Buffer *source = &(*asset)->bytes;
    if ((*asset)->kind == ASSET_LUA && source->length &&
        memmem(source->bytes, source->length, ".Pointer", strlen(".Pointer")))
      return true;
  }
  return false;
}

static bool draw(Call *call, void *state) {
  DrawJob *job = state;
  RenderSource *source = job->source;
  JsonWriter *reply = &call->reply;
  if (!render_source_seek(call, source, source->frame)) return false;
  Game *game = source->game;
  render_source_write(reply, source);
  if (source->handle) {
    write_string(reply, "scene", world_chars(game->world, game->world->scene.name));
    write_number(reply, "lastFrame", source->last_frame);
    if (job->frame) write_number(reply, "presentFrame", source->present_frame);
    write_number(reply, "fps", game->state.fps);
    write_boolean(reply, "playing", source->is_playing);
    if (follows_pointer(game->content)) write_boolean(reply, "followsPointer", true);
  } else {
    write_number(reply, "firstSpawned", source->first_spawned);
  }
  DrawList list = {0};
  overlays_build(&list, game, job->options, job->overlays);
  list_json_write(reply, &list, source->content);
  view_free(&list);
  return true;
}

static bool read_view(Call *call, const char *uri) {
  /* Drawing this many takes less than a trip to a thread pool that may be busy with playtests. */
  enum { FEW_ENTITIES = 2000 };
  DrawJob *job = arena_new(&call->arena, DrawJob, 1);
  job->options = (ViewOptions){.width = DEFAULT_VIEW_WIDTH, .is_preview = true};
  char *name = arena_string(&call->arena, uri);
  char *query = strrchr(name, '?');
  if (query && strchr(query, '=')) {
    *query++ = '\0';
    if (!parse_options(job, query, &call->error)) return false;
  }
  const char *kind = strsep(&name, "/");
  if (name && strcmp(kind, "run") == 0)
    job->source = job->frame ? render_source_of_frame(call, name, job->frame)
                             : render_source_of_run(call, name, false);
  else if (job->frame)
    return call_fail(call, ERROR_INVALID_ARGUMENT, "Only the view of a run takes a \"frame\".");
  else if (name && strcmp(kind, "scene") == 0 && !call->client.seat)
    job->source = render_source_of_scene(call, name);
  else
    return call_fail(call, ERROR_NOT_FOUND, "A view is named like \"run/r1\" or \"scene/Duel\".");
  if (!job->source) return false;
  if (job->frame || job->source->entity_count > FEW_ENTITIES)
    return call_finish_in_background(call, draw, job);
  return draw(call, job);
}

static void list_views(Call *call, ResourceList *list) {
  if (call->client.seat) return;
  SceneList scenes = {0};
  project_list_scenes_as_known(call_project(call), &scenes);
  array_each (scene, &scenes.entries)
    resources_add(list, arena_format(&call->arena, "scene/%s", scene->name),
                  "The scene's draw list");
  scene_list_free(&scenes);
  array_each (run, &workspace_runs(call->workspace)->all)
    resources_add(list, arena_format(&call->arena, "run/%s", (*run)->handle),
                  "The run's draw list");
}

const ResourceFamily view_resources = {
    .prefix = URI_DRAW,
    .description = "The draw list of run/HANDLE or scene/NAME",
    .media_type = "application/json",
    .seat = true,
    .list = list_views,
    .read = read_view,
};

/* diorama://media/NAME */

static bool read_media(Call *call, const char *name) {
  const Content *content = call_open_assets(call);
  if (!content) return false;
  /* The nearest names are no business of a seat's. */
  const Asset *asset =
      content_find(content, ASSET_MEDIA, name, call->client.seat ? NULL : &call->error);
  if (!asset && !call->client.seat) return false;
  if (!asset)
    return call_fail(call, ERROR_NOT_FOUND, "Assets has no picture or sound \"%.200s\".", name);
  Buffer *file = call_buffer(call);
  const char *type = NULL;
  off_loop_if (true) type = media_file_for_browser(content, asset, file, &call->error);
  if (type) call_attach(call, type, file->bytes, file->length);
  return type;
}

const ResourceFamily media_resources = {
    .prefix = "diorama://media/",
    .description = "A picture or sound, by its name in Assets",
    .seat = true,
    .read = read_media,
};

/* diorama://settings/inputs */

static bool read_settings(Call *call, const char *name) {
  if (strcmp(name, "inputs") != 0)
    return call_fail(call, ERROR_NOT_FOUND, "Of the settings, only \"inputs\" is a resource.");
  const Settings *settings = assets_settings(call_project(call)->assets, &call->error);
  if (settings) write_json(&call->reply, "inputs", settings->inputs);
  return settings;
}

const ResourceFamily settings_resources = {
    .prefix = "diorama://settings/",
    .description = "As \"inputs\", the keys that project.json gives each input action",
    .media_type = "application/json",
    .seat = true,
    .read = read_settings,
};

/* ui://diorama/play: the page that a client with MCP Apps shows beside game_play's reply. */

static bool read_app(Call *call, const char *name) {
  if (strcmp(name, "play") != 0)
    return call_fail(call, ERROR_NOT_FOUND, "The only page is \"ui://diorama/play\".");
  Buffer *html = call_buffer(call);
  page_build(html, "Diorama", "player/chat.js", NULL, 0);
  call_attach(call, app_resources.media_type, html->bytes, html->length);
  return true;
}

const ResourceFamily app_resources = {
    .prefix = "ui://diorama/",
    .description = "As \"play\", the page on which a person plays a run inside a chat",
    .media_type = "text/html;profile=mcp-app",
    .read = read_app,
};

/* diorama://scenes/NAME */

static void list_scenes(Call *call, ResourceList *resources) {
  SceneList list = {0};
  project_list_scenes_as_known(call_project(call), &list);
  array_each (entry, &list.entries) resources_add(resources, entry->name, NULL);
  scene_list_free(&list);
}

static bool read_scene(Call *call, const char *name) {
  const Document *document = call_open_scene(call, name, true);
  if (!document) return false;
  bool is_long = document_is_big(document);
  if (is_long && !(call_need_project(call) && call_take_worker(call))) return false;
  call_attach(call, "application/json", NULL, 0);
  with_project_if (call, is_long) scene_write(&call->media, document->prefabs, document->world);
  return true;
}

const ResourceFamily scene_resources = {
    .prefix = URI_SCENES,
    .description = "A scene as it is edited, in the form of its file",
    .media_type = "application/json",
    .list = list_scenes,
    .read = read_scene,
};
