#include "export/bundle.h"

#include <inttypes.h>
#include <stdio.h>

#include "engine/format/text_file.h"
#include "project/asset_file.h"
#include "project/files/pack.h"
#include "project/scene_asset.h"

/* Writing */

/* A row is its line in the file, and then the column and the text of each cell that has any. */
static void write_table(JsonWriter *writer, const Table *table) {
  write_number(writer, "separator", table_separator(table));
  write_array(writer, "columns");
  for (int column = 0; column < table_column_count(table); column++)
    write_string(writer, NULL, table_column_name(table, column));
  write_array_end(writer);
  write_array(writer, "rows");
  for (int row = 0; row < table_row_count(table); row++) {
    write_array(writer, NULL);
    write_number(writer, NULL, (double)table_row_line(table, row));
    for (int column = 0; column < table_column_count(table); column++) {
      if (!*table_cell(table, row, column)) continue;
      write_number(writer, NULL, column);
      write_string(writer, NULL, table_cell(table, row, column));
    }
    write_array_end(writer);
  }
  write_array_end(writer);
}

/* A clip is its name, its passes, and then the frame and the end of each step. */
static void write_sprite_sheet(JsonWriter *writer, const SpriteSheet *sheet) {
  write_object(writer, "sheet");
  write_number(writer, "frames", sheet->frame_count);
  write_number(writer, "width", sheet->frame_width);
  write_number(writer, "height", sheet->frame_height);
  write_number(writer, "columns", sheet->columns);
  write_array(writer, "clips");
  array_each (clip, &sheet->clips) {
    write_array(writer, NULL);
    write_string(writer, NULL, clip->name);
    write_number(writer, NULL, clip->passes);
    array_each (step, &clip->steps) {
      write_number(writer, NULL, step->frame);
      write_number(writer, NULL, step->ends_at);
    }
    write_array_end(writer);
  }
  write_array_end(writer);
  write_object_end(writer);
}

static void write_media(JsonWriter *writer, const Asset *asset) {
  char hash[17];
  snprintf(hash, sizeof hash, "%016" PRIx64, asset->hash);
  write_string(writer, "hash", hash);
  const MediaInfo *info = asset_media_info(asset);
  write_number(writer, "media", info->kind);
  write_number(writer, "width", info->size.x);
  write_number(writer, "height", info->size.y);
  if (asset->sprite_sheet) write_sprite_sheet(writer, asset->sprite_sheet);
}

static void write_text(JsonWriter *writer, const Asset *asset) {
  Buffer text = {0};
  if (asset->kind == ASSET_SCENE) {
    unpack_bytes(&text, &asset->source);
  } else {
    text = buffer_copy(&asset->bytes);
    text_file_decode(asset->path, &text, NULL);
  }
  write_chars(writer, "text", buffer_string(&text), text.length);
  buffer_free(&text);
}

void bundle_write(JsonWriter *writer, const char *key, const Engine *engine,
                  const Content *content) {
  write_object(writer, key);
  write_number(writer, "fps", content->fps);
  write_array(writer, "inputs");
  array_each (input, &content->inputs)
    write_string(writer, NULL, text_chars(engine->texts, *input));
  write_array_end(writer);
  write_array(writer, "assets");
  array_each (entry, &content->assets) {
    const Asset *asset = *entry;
    write_object(writer, NULL);
    write_number(writer, "kind", asset->kind);
    write_string(writer, "name", asset->name);
    write_string(writer, "path", asset->path);
    if (asset->kind == ASSET_TABLE)
      write_table(writer, asset->table);
    else if (asset->kind == ASSET_MEDIA)
      write_media(writer, asset);
    else
      write_text(writer, asset);
    write_object_end(writer);
  }
  write_array_end(writer);
  write_object_end(writer);
}

/* Reading */

static const char *string_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static Table *read_table(const json_t *json) {
  Table *table = table_create(string_at(json, "name"), (char)number_at(json, "separator"));
  size_t index;
  const json_t *item;
  json_array_foreach (json_object_get(json, "columns"), index, item)
    table_add_column(table, json_string_value(item));
  json_array_foreach (json_object_get(json, "rows"), index, item) {
    table_add_row(table, (size_t)json_integer_value(json_array_get(item, 0)));
    for (size_t i = 1; i < json_array_size(item); i += 2)
      table_add_cell(table, (int)json_integer_value(json_array_get(item, i)),
                     json_string_value(json_array_get(item, i + 1)));
  }
  table_finish(table, NULL);
  return table;
}

static SpriteSheet *read_sprite_sheet(const json_t *json) {
  SpriteSheet *sheet = memory_zeroed(1, sizeof *sheet);
  *sheet = (SpriteSheet){(int32_t)number_at(json, "frames"), (int32_t)number_at(json, "width"),
                         (int32_t)number_at(json, "height"), (int32_t)number_at(json, "columns")};
  size_t index;
  const json_t *items;
  json_array_foreach (json_object_get(json, "clips"), index, items) {
    Clip clip = {memory_copy_string(json_string_value(json_array_get(items, 0))),
                 (int32_t)json_integer_value(json_array_get(items, 1))};
    for (size_t i = 2; i < json_array_size(items); i += 2)
      array_push(&clip.steps, (ClipStep){(int32_t)json_integer_value(json_array_get(items, i)),
                                         json_number_value(json_array_get(items, i + 1))});
    array_push(&sheet->clips, clip);
  }
  return sheet;
}

static void read_media(Asset *asset, const json_t *json) {
  asset->hash = strtoull(string_at(json, "hash"), NULL, 16);
  MediaInfo *info = memory_zeroed(1, sizeof *info);
  info->kind = (NameKind)number_at(json, "media");
  info->size = vec2(number_at(json, "width"), number_at(json, "height"));
  asset->media_info = info;
  if (json_object_get(json, "sheet"))
    asset->sprite_sheet = read_sprite_sheet(json_object_get(json, "sheet"));
}

static Buffer read_text(const json_t *json) {
  const json_t *string = json_object_get(json, "text");
  Buffer text = {0};
  buffer_add(&text, json_string_value(string), json_string_length(string));
  return text;
}

static Asset *read_file(const Engine *engine, AssetKind kind, const json_t *json) {
  Asset *asset = asset_create(kind, string_at(json, "name"));
  asset->path = memory_copy_string(string_at(json, "path"));
  if (kind == ASSET_TABLE)
    asset->table = read_table(json);
  else if (kind == ASSET_MEDIA)
    read_media(asset, json);
  else
    asset->bytes = read_text(json);
  if (kind == ASSET_STEPS) asset_parse_steps(engine, asset, NULL);
  return asset;
}

Content *bundle_read(const Engine *engine, const json_t *bundle) {
  Content *content = content_create();
  content->fps = (int)number_at(bundle, "fps");
  size_t index;
  const json_t *item;
  json_array_foreach (json_object_get(bundle, "inputs"), index, item)
    array_push(&content->inputs, text_of(engine->texts, json_string_value(item)));
  json_array_foreach (json_object_get(bundle, "assets"), index, item) {
    AssetKind kind = (AssetKind)number_at(item, "kind");
    if (kind == ASSET_SCENE) continue;
    Asset *asset = read_file(engine, kind, item);
    content_add(content, asset);
    asset_release(asset);
  }
  content_read_prefabs(engine, content);
  json_array_foreach (json_object_get(bundle, "assets"), index, item) {
    if (number_at(item, "kind") != ASSET_SCENE) continue;
    Buffer text = read_text(item);
    Asset *scene = scene_asset_read(engine, content, string_at(item, "name"), &text);
    content_add(content, scene);
    asset_release(scene);
    buffer_free(&text);
  }
  return content;
}
