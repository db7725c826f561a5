#include "export/export.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "base/embedded.h"
#include "engine/check/checker.h"
#include "engine/format/text_file.h"
#include "export/archive.h"
#include "export/bundle.h"
#include "export/page.h"
#include "project/files/media_file.h"
#include "project/files/sound_text.h"
#include "project/reach.h"
#include "run/run.h"

extern const EmbeddedFiles embedded_player;

enum { MOST_WARNINGS = 20 };

bool export_is_possible(Error *error) {
  const EmbeddedFile *lacks = embedded_find(&embedded_player, "lacks.txt");
  return !lacks ||
         error_set(error, ERROR_REFUSED,
                   "This Diorama was built without its WebAssembly player, so it can't export. The "
                   "build lacked %.*s. On Debian 12, scripts/run gets all that and builds again.",
                   (int)strcspn(lacks->bytes, "\n"), lacks->bytes);
}

bool export_recognise(const Buffer *file) { return page_is_ours(file) || archive_is_ours(file); }

bool export_check_path(const char *path, bool *is_zip, Error *error) {
  *is_zip = path_ends_with(path, ".zip");
  return *is_zip || path_ends_with(path, ".html") || path_ends_with(path, ".htm") ||
         error_set(error, ERROR_INVALID_ARGUMENT,
                   "An export is a page or an archive of one, so \"%.200s\" must end in .html or "
                   ".zip.",
                   path);
}

/* Checking */

typedef struct {
  ProblemSink sink;
  const char *scene;
  json_t *warnings;
  size_t warning_count;
  Error fault; /* the first problem that rules an export out */
} Problems;

static bool wants_every_problem(ProblemSink *sink) { return true; }

/* A player can't mend these, and nothing would tell them. */
static bool is_missing_file(const char *code) {
  static const char *const codes[] = {"asset_not_found", "scene_not_found",  "prefab_not_found",
                                      "table_not_found", "script_not_found", "script_error",
                                      "broken_file"};
  for (size_t i = 0; i < COUNT_OF(codes); i++)
    if (strcmp(code, codes[i]) == 0) return true;
  return false;
}

static void note_problem(ProblemSink *sink, const Problem *problem, const char *sentence) {
  Problems *problems = CONTAINER_OF(sink, Problems, sink);
  Buffer text = {0};
  buffer_format(&text, "%s: ", problems->scene);
  problem_print(&text, problem, sentence);
  buffer_format(&text, " (%s)", problem->code);
  if (!is_missing_file(problem->code)) {
    if (problems->warning_count++ < MOST_WARNINGS)
      json_array_append_new(problems->warnings, json_string_nocheck(buffer_string(&text)));
  } else if (!problems->fault.code) {
    bool is_broken = !strstr(problem->code, "not_found");
    error_fill(&problems->fault, is_broken ? ERROR_INVALID_ARGUMENT : ERROR_NOT_FOUND, "%s",
               buffer_string(&text));
  }
  buffer_free(&text);
}

static bool check_assets(const Export *export, const Content *reached, json_t *warnings,
                         Error *error) {
  Problems problems = {{wants_every_problem, note_problem}, .warnings = warnings};
  Checker *project = checker_project_create(export->engine, export->content);
  array_each (entry, &reached->assets) {
    const Asset *asset = *entry;
    problems.scene = asset->name;
    if (asset->kind == ASSET_SCENE && !asset->problem)
      checker_scene(project, asset, &problems.sink);
    if (asset->problem && !problems.fault.code) problems.fault = *asset->problem;
  }
  checker_project_destroy(project);
  if (problems.warning_count > MOST_WARNINGS)
    json_array_append_new(warnings, json_sprintf("scene_check lists %zu more.",
                                                 problems.warning_count - MOST_WARNINGS));
  *error = problems.fault;
  return !error->code;
}

static bool check_start(const Export *export, Content *reached, json_t *warnings, Error *error) {
  Run *run = run_create(export->engine, reached, export->start);
  bool starts = run_begin(run, error);
  if (bots_have_peeked(run->bots))
    json_array_append_new(warnings, json_string("The search bot peeks: a script has "
                                                "`hooks.secrets`, and no `hooks.guess`."));
  run_destroy(run);
  return starts;
}

/* Packing. The game is gzipped: a JSON object, a NUL, and the pictures and sounds end to end. */

/* A sound that is written as text goes in as that, and the page's engine makes its samples. */
static const char *add_media(const Export *export, const Asset *asset, Buffer *media,
                             Error *error) {
  if (!path_ends_with(asset->name, SOUND_TEXT_ENDING))
    return media_file_for_browser(export->content, asset, media, error);
  Buffer text = buffer_copy(&asset->bytes);
  bool ok = text_file_decode(asset->name, &text, error);
  buffer_add(media, text.bytes, text.length);
  buffer_free(&text);
  return ok ? "application/x-sound+json" : NULL;
}

static bool write_media(JsonWriter *writer, const Export *export, const Content *reached,
                        Buffer *media, Error *error) {
  write_object(writer, "media");
  array_each (asset, &reached->assets) {
    if ((*asset)->kind != ASSET_MEDIA) continue;
    size_t offset = media->length;
    const char *type = add_media(export, *asset, media, error);
    if (!type) return false;
    if (media->length > EXPORT_MEDIA_LIMIT)
      return error_set(error, ERROR_LIMIT,
                       "The game's pictures and sounds come to more than %d MB, which is the limit "
                       "for one page. Make them smaller, or save long sounds as Ogg or MP3.",
                       EXPORT_MEDIA_LIMIT >> 20);
    write_object(writer, (*asset)->name);
    write_string(writer, "type", type);
    write_number(writer, "offset", (double)offset);
    write_number(writer, "length", (double)(media->length - offset));
    write_object_end(writer);
  }
  write_object_end(writer);
  return true;
}

/* A log that a browser has kept replays only where this is the same. */
static void write_edition(JsonWriter *writer, const EmbeddedFile *module) {
  uint64_t hash = XXH3_64bits_withSeed(writer->out->bytes, writer->out->length,
                                       XXH3_64bits(module->bytes, module->length));
  char digits[17];
  snprintf(digits, sizeof digits, "%016" PRIx64, hash);
  write_string(writer, "edition", digits);
}

static bool pack_game(const Export *export, const Content *reached, const EmbeddedFile *module,
                      Buffer *packed, Error *error) {
  Buffer bytes = {0}, media = {0};
  JsonWriter writer = {.out = &bytes};
  write_object(&writer, NULL);
  write_json(&writer, "start", export->start);
  bundle_write(&writer, "content", export->engine, reached);
  write_edition(&writer, module);
  write_json(&writer, "keys", export->keys);
  write_boolean(&writer, "hasUndo", export->has_undo);
  write_string(&writer, "licences", embedded_find(&embedded_player, "licences.txt")->bytes);
  bool ok = write_media(&writer, export, reached, &media, error);
  if (ok) {
    write_object_end(&writer);
    buffer_add_char(&bytes, '\0');
    buffer_add(&bytes, media.bytes, media.length);
    archive_gzip(packed, &bytes);
  }
  buffer_free(&bytes);
  buffer_free(&media);
  return ok;
}

static bool write_file(const Export *export, const Content *reached, Buffer *file, Error *error) {
  const EmbeddedFile *module = embedded_find(&embedded_player, "player.wasm.gz");
  Buffer engine = {(char *)module->bytes, module->length}, game = {0}, html = {0};
  if (!pack_game(export, reached, module, &game, error)) return false;
  PageData data[] = {{"engine", &engine}, {"game", &game}};
  page_build(export->is_zip ? &html : file, export->title, "player/exported.js", data,
             COUNT_OF(data));
  if (export->is_zip) archive_zip_page(file, &html);
  buffer_free(&game);
  buffer_free(&html);
  return true;
}

bool export_build(const Export *export, Buffer *file, json_t *warnings, Error *error) {
  const char *name = recording_options(export->start).scene;
  const Asset *scene = content_find(export->content, ASSET_SCENE, name, error);
  if (!scene || !export_is_possible(error)) return false;
  Content *reached = content_reachable(export->engine, export->content, scene, export->start);
  bool ok = check_assets(export, reached, warnings, error) &&
            check_start(export, reached, warnings, error) &&
            write_file(export, reached, file, error);
  content_release(reached);
  return ok || error_within(error, "Nothing was exported. ");
}
