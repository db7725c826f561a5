/* asset_list and asset_read. */
#include "base/base64.h"
#include "base/spelling.h"
#include "engine/format/scene_file.h"
#include "engine/format/text_file.h"
#include "host/loan.h"
#include "host/target.h"
#include "project/files/media_file.h"
#include "project/project.h"
#include "tools/asset/asset_tools.h"
#include "tools/handlers.h"
#include "tools/page.h"

enum { MOST_COLUMNS_SHOWN = 60, ROOM_FOR_THE_END = 100 };

bool call_asset_path(Call *call, const char *given, char path[PATH_SIZE]) {
  char resolved[PATH_SIZE];
  if (!path_clean(given ? given : "", path, &call->error) ||
      !folder_resolve(&call->workspace->project->folder, path, resolved, &call->error))
    return false;
  return !(path_is_hidden(path) || path_is_hidden(resolved)) ||
         call_fail(call, ERROR_REFUSED,
                   "\"%.300s\" is out of the tools' reach: names that start with a dot, and "
                   "node_modules, belong to other programs.",
                   path);
}

static bool offer_paths(Call *call, const char *wanted) {
  Listing listing = {0};
  Nearest nearest = {.wanted = wanted};
  folder_list(&call->workspace->project->folder, "", NULL, &listing, NULL);
  array_each (file, &listing.files) nearest_offer(&nearest, file->path);
  nearest_explain(&nearest, &call->error);
  listing_free(&listing);
  return false;
}

bool call_read_file(Call *call, const char *path, Buffer *bytes) {
  if (folder_read(&call->workspace->project->folder, path, bytes, NULL, &call->error)) return true;
  return call->error.code == ERROR_NOT_FOUND && offer_paths(call, path);
}

void call_write_asset_kind(Call *call, const char *path) {
  static const char *const kinds[] = {[ASSET_PREFAB] = "prefab",
                                      [ASSET_TABLE] = "table",
                                      [ASSET_STEPS] = "scripts",
                                      [ASSET_LUA] = "lua",
                                      [ASSET_MEDIA] = "media"};
  AssetKind kind;
  char name[PATH_SIZE];
  write_string(&call->reply, "path", path);
  if (asset_identify(path, &kind, name)) {
    write_string(&call->reply, "kind", kinds[kind]);
    write_string(&call->reply, "name", name);
    return;
  }
  write_string(&call->reply, "kind",
               path_ends_with(path, SCENE_ENDING)   ? "scene"
               : path_ends_with(path, ".test.json") ? "test"
               : strcmp(path, SETTINGS_PATH) == 0   ? "settings"
                                                    : "file");
}

void call_write_table_shape(Call *call, const Asset *asset) {
  if (asset->sheets.count) write_array(&call->reply, "sheets");
  array_each (sheet, &asset->sheets) write_string(&call->reply, NULL, (*sheet)->name);
  if (asset->sheets.count) write_array_end(&call->reply);
  const Table *table = asset->table;
  if (!table) return;
  write_array(&call->reply, "columns");
  int count = table_column_count(table);
  for (int column = 0; column < MIN(count, MOST_COLUMNS_SHOWN); column++)
    write_string(&call->reply, NULL,
                 arena_format(&call->arena, "%.100s", table_column_name(table, column)));
  write_array_end(&call->reply);
  if (count > MOST_COLUMNS_SHOWN) write_number(&call->reply, "columnCount", count);
  write_number(&call->reply, "rows", table_row_count(table));
}

void call_write_sentences(Call *call, const json_t *warnings) {
  size_t shown = 0;
  write_array(&call->reply, "warnings");
  while (shown < json_array_size(warnings) &&
         call->text.length < REPLY_LIMIT - 2 * ERROR_MESSAGE_SIZE)
    write_json(&call->reply, NULL, json_array_get(warnings, shown++));
  write_array_end(&call->reply);
  if (shown < json_array_size(warnings))
    write_number(&call->reply, "warningCount", (double)json_array_size(warnings));
}

/* Writes the file's `problem` if it has one. Otherwise gives its Asset, if it is one. */
static const Asset *write_problem(Call *call, const Content *content, const char *path) {
  AssetKind kind;
  char name[PATH_SIZE];
  Error error;
  const Asset *asset = NULL;
  bool is_valid =
      asset_identify(path, &kind, name)
          ? (asset = content_find(content, kind, name, &error)) != NULL
          : strcmp(path, SETTINGS_PATH) != 0 || assets_settings(call_project(call)->assets, &error);
  if (asset && path_ends_with(path, WORKBOOK_ENDING) && strcmp(asset->path, path) != 0) {
    is_valid = error_set(&error, ERROR_CONFLICT,
                         "It is not read, since %.300s is the table of that name.", asset->path);
    asset = NULL;
  }
  if (!is_valid) write_string(&call->reply, "problem", error.message);
  return asset;
}

static bool list_deleted(Call *call, Page *page, const char *under) {
  const Folder *folder = &call->workspace->project->folder;
  FileVersions versions;
  versions_list(folder, NULL, &versions);
  json_t *seen = call_keep(call, json_object());
  array_each (version, &versions.items) {
    if (json_object_get(seen, version->path) || !path_is_within(version->path, under)) continue;
    json_object_set_new(seen, version->path, json_true());
    if (folder_stamp(folder, version->path).exists || !page_next(page)) continue;
    write_object(&call->reply, NULL);
    call_write_asset_kind(call, version->path);
    write_number(&call->reply, "size", (double)version->size);
    write_number(&call->reply, "version", (double)version->number);
    write_object_end(&call->reply);
  }
  versions_free(&versions);
  return page_end(page);
}

static bool is_usual_folder(const char *path) {
  for (AssetKind kind = ASSET_PREFAB; kind <= ASSET_MEDIA; kind++)
    if (strcmp(path, asset_folder(kind)) == 0) return true;
  return !*path || strcmp(path, "Tests") == 0;
}

bool tool_asset_list(Call *call) {
  const Folder *folder = &call->workspace->project->folder;
  char path[PATH_SIZE];
  Page page;
  const Content *content = call_open_assets(call);
  if (!content || !call_asset_path(call, call_string(call, "path"), path) ||
      !page_begin(&page, call, "assets"))
    return false;
  if (call_flag(call, "deleted")) return list_deleted(call, &page, path);
  if (!is_usual_folder(path) && !folder_stamp(folder, path).exists) {
    error_fill(&call->error, ERROR_NOT_FOUND, "There is no folder or file %.300s.", path);
    return offer_paths(call, path);
  }
  Listing listing = {0};
  bool ok = folder_list(folder, path, NULL, &listing, &call->error);
  array_each (file, &listing.files) {
    if (!ok || !page_next(&page)) continue;
    write_object(&call->reply, NULL);
    call_write_asset_kind(call, file->path);
    write_number(&call->reply, "size", (double)file->stamp.size);
    write_problem(call, content, file->path);
    write_object_end(&call->reply);
  }
  listing_free(&listing);
  return ok && page_end(&page);
}

static void write_versions(Call *call, const char *path) {
  FileVersions versions;
  versions_list(&call->workspace->project->folder, path, &versions);
  write_array(&call->reply, "versions");
  array_each (version, &versions.items) write_number(&call->reply, NULL, (double)version->number);
  write_array_end(&call->reply);
  versions_free(&versions);
}

/* UTF-8 is given as it is. A table or script in another encoding is given as the game reads it. */
static bool make_text(Call *call, const char *path, Buffer *bytes) {
  AssetKind kind;
  char name[PATH_SIZE];
  bool is_asset = asset_identify(path, &kind, name);
  bool is_plain = !memchr(buffer_string(bytes), '\0', bytes->length) &&
                  text_is_utf8(bytes->bytes, bytes->length);
  if (is_plain || (is_asset ? kind == ASSET_MEDIA : !path_ends_with(path, ".json")))
    return is_plain;
  Buffer *text = call_buffer(call);
  *text = buffer_copy(bytes);
  if (!text_file_decode(path, text, NULL)) return false;
  buffer_free(bytes);
  *bytes = *text;
  *text = (Buffer){0};
  return true;
}

/* How much of the text fits in `room` characters of JSON, ending after a whole character. */
static size_t fitting_length(const char *text, size_t length, size_t room) {
  size_t taken = 0;
  for (size_t used = 0; taken < length && (used < room || (text[taken] & 0xC0) == 0x80); taken++)
    used += strchr("\"\\\n\r\t", text[taken]) ? 2 : (unsigned char)text[taken] < ' ' ? 6 : 1;
  return taken;
}

bool tool_asset_read(Call *call) {
  const Folder *folder = &call->workspace->project->folder;
  char path[PATH_SIZE];
  size_t start;
  Buffer *bytes = call_buffer(call);
  int64_t version = call_integer(call, "version", 0);
  const Content *content = call_open_assets(call);
  if (!content || !call_asset_path(call, call_string(call, "path"), path) ||
      !page_read_cursor(call, &start))
    return false;
  if (!(version ? versions_read(folder, path, version, bytes, &call->error)
                : call_read_file(call, path, bytes)))
    return false;

  call_write_asset_kind(call, path);
  write_number(&call->reply, "size", (double)bytes->length);
  write_string(&call->reply, "hash", call_hash_bytes(call, bytes));
  write_versions(call, path);
  if (call_flag(call, "preview")) return call_preview_picture(call, path, bytes);
  const Asset *asset = version ? NULL : write_problem(call, content, path);
  if (asset) call_write_table_shape(call, asset);
  Error error;
  if (asset && media_file_is_meant(asset) &&
      !content_find_media(content, NAMES_NOTHING, asset->name, &error))
    write_string(&call->reply, "problem", error.message);

  bool is_text = !call_flag(call, "base64") && make_text(call, path, bytes);
  if (start > bytes->length)
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "That cursor lies past the end of %.300s. Read it from its start.", path);
  const char *rest = buffer_string(bytes) + start;
  size_t room = REPLY_LIMIT - ROOM_FOR_THE_END - MIN(call->text.length, REPLY_LIMIT / 2);
  size_t length = is_text ? fitting_length(rest, bytes->length - start, room)
                          : MIN(bytes->length - start, room / 4 * 3);
  if (is_text)
    write_chars(&call->reply, "text", rest, length);
  else
    write_base64(&call->reply, "base64", rest, length);
  if (start + length < bytes->length) page_write_cursor(call, start + length);
  return true;
}
