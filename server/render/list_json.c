#include "render/list_json.h"

#include <inttypes.h>
#include <stdio.h>

static void write_numbers(JsonWriter *writer, const char *key, const double *numbers,
                          size_t count) {
  write_array(writer, key);
  for (size_t i = 0; i < count; i++) write_number(writer, NULL, numbers[i]);
  write_array_end(writer);
}

static void write_pair(JsonWriter *writer, const char *key, Vec2 pair) {
  write_numbers(writer, key, (double[]){pair.x, pair.y}, 2);
}

static void write_box(JsonWriter *writer, const char *key, Rect box) {
  write_numbers(writer, key, (double[]){box.min.x, box.min.y, rect_size(box).x, rect_size(box).y},
                4);
}

static void write_affine(JsonWriter *writer, const char *key, Affine a) {
  write_numbers(writer, key, (double[]){a.x.x, a.x.y, a.y.x, a.y.y, a.origin.x, a.origin.y}, 6);
}

/* These three leave out what is zero. */

static void write_color(JsonWriter *writer, const char *key, Color color) {
  if (!(color & 0xFF)) return;
  char text[10];
  snprintf(text, sizeof text, "#%08" PRIX32, color);
  write_string(writer, key, text);
}

static void write_amount(JsonWriter *writer, const char *key, double amount) {
  if (amount != 0) write_number(writer, key, amount);
}

static void write_flag(JsonWriter *writer, const char *key, bool flag) {
  if (flag) write_boolean(writer, key, true);
}

static void write_shape(JsonWriter *writer, const ItemShape *shape) {
  write_box(writer, "box", shape->box);
  write_amount(writer, "radius", shape->radius);
  if (shape->count) {
    write_array(writer, "points");
    for (size_t i = 0; i < shape->count; i++) write_pair(writer, NULL, shape->points[i]);
    write_array_end(writer);
  }
  write_color(writer, "fill", shape->paint.fill);
  write_color(writer, "stroke", shape->paint.stroke);
  write_amount(writer, "width", shape->paint.width);
  write_flag(writer, "dashed", shape->paint.is_dashed);
}

static void write_text(JsonWriter *writer, const DrawText *text) {
  static const char *const aligns[] = {"centre", "start", "end"};
  write_string(writer, "text", text->chars);
  write_box(writer, "box", text->box);
  write_number(writer, "size", text->size);
  write_color(writer, "color", text->color);
  write_color(writer, "outline", text->outline);
  if (text->across) write_string(writer, "across", aligns[text->across]);
  if (text->down) write_string(writer, "down", aligns[text->down]);
  write_flag(writer, "bold", text->is_bold);
  if (text->font) write_string(writer, "font", text->font);
  if (text->room.x > 0) write_pair(writer, "room", text_item_room(text));
}

static void write_image(JsonWriter *writer, const char *image, Color transparent, json_t *used) {
  write_string(writer, "image", image);
  write_color(writer, "transparent", transparent);
  json_object_set_nocheck(used, image, json_null());
}

static void write_picture(JsonWriter *writer, const DrawPicture *picture, json_t *used) {
  write_image(writer, picture->image, picture->transparent, used);
  write_box(writer, "box", picture->box);
  if (rect_size(picture->crop).x > 0 && rect_size(picture->crop).y > 0)
    write_box(writer, "crop", picture->crop);
  if (picture->columns > 1 || picture->rows > 1)
    write_numbers(writer, "sheet", (double[]){picture->columns, picture->rows, picture->frame}, 3);
  write_amount(writer, "flips", picture->flips);
  write_color(writer, "tint", picture->tint);
  if (picture->fit) write_string(writer, "fit", picture->fit == FIT_INSIDE ? "inside" : "cover");
  write_color(writer, "flash", picture->flash);
  write_flag(writer, "smooth", picture->is_smooth);
  write_flag(writer, "tile", picture->is_tile);
}

static void write_sheet(JsonWriter *writer, const TileSheet *sheet, json_t *used) {
  write_object(writer, NULL);
  write_number(writer, "first", sheet->first);
  if (sheet->image)
    write_image(writer, sheet->image, sheet->transparent, used);
  else
    write_color(writer, "color", sheet->color);
  write_pair(writer, "tile", vec2(sheet->tile_width, sheet->tile_height));
  write_amount(writer, "margin", sheet->margin);
  write_amount(writer, "spacing", sheet->spacing);
  write_amount(writer, "columns", sheet->columns);
  write_pair(writer, "size", sheet->size);
  write_pair(writer, "offset", sheet->offset);
  write_object_end(writer);
}

static void write_tiles(JsonWriter *writer, const DrawItem *item, json_t *used) {
  const ItemTiles *tiles = &item->tiles;
  write_box(writer, "box", item_bounds(item));
  write_number(writer, "columns", tiles->columns);
  write_color(writer, "tint", tiles->tint);
  write_flag(writer, "fromRight", tiles->from_right);
  write_flag(writer, "fromBottom", tiles->from_bottom);
  write_array(writer, "sheets");
  for (size_t i = 0; i < tiles->sheet_count; i++) write_sheet(writer, &tiles->sheets[i], used);
  write_array_end(writer);
  write_array(writer, "cells");
  for (size_t i = 0; i < (size_t)tiles->columns * tiles->rows; i++)
    write_number(writer, NULL, tiles->cells[i]);
  write_array_end(writer);
}

static void write_item(JsonWriter *writer, const DrawItem *item, json_t *used) {
  static const char *const kinds[] = {"box",  "ellipse", "polyline", "polygon",
                                      "text", "picture", "tiles"};
  write_object(writer, NULL);
  write_string(writer, "kind", kinds[item->kind]);
  write_amount(writer, "entity", item->entity);
  write_affine(writer, "transform", item->transform);
  write_flag(writer, "overlay", item->layer == LAYER_OVERLAY);
  if (item->layer == LAYER_SCREEN) write_pair(writer, "anchor", item->anchor);
  write_amount(writer, "choice", item->choice);
  switch (item->kind) {
  case ITEM_TEXT: write_text(writer, &item->text); break;
  case ITEM_PICTURE: write_picture(writer, &item->picture, used); break;
  case ITEM_TILES: write_tiles(writer, item, used); break;
  default: write_shape(writer, &item->shape);
  }
  write_object_end(writer);
}

static void write_entity(JsonWriter *writer, const DrawnEntity *drawn) {
  write_object(writer, NULL);
  write_number(writer, "id", drawn->entity.id);
  write_string(writer, "name", drawn->name);
  write_amount(writer, "parent", drawn->parent);
  if (drawn->parent) write_affine(writer, "parentTransform", drawn->parent_to_world);
  write_pair(writer, "position", drawn->position);
  write_box(writer, "box", drawn->bounds);
  write_flag(writer, "drawn", drawn->is_drawn);
  write_flag(writer, "clickable", drawn->is_clickable);
  write_object_end(writer);
}

static void write_lighting(JsonWriter *writer, const DrawList *list) {
  size_t lit = 0;
  array_each (item, &list->items) lit += item_is_lit(item);
  write_object(writer, "lighting");
  write_color(writer, "ambient", list->ambient);
  write_number(writer, "litItems", (double)lit);
  write_array(writer, "lights");
  array_each (light, &list->lights) {
    write_object(writer, NULL);
    write_affine(writer, "transform", light->transform);
    write_color(writer, "color", light->color);
    write_object_end(writer);
  }
  write_array_end(writer);
  write_object_end(writer);
}

static uint64_t hash_with_source(const Content *content, const Asset *asset) {
  const char *name = asset->sprite_sheet ? asset->sprite_sheet->source : NULL;
  const Asset *source = name ? content_find(content, ASSET_MEDIA, name, NULL) : NULL;
  return asset->hash ^ (source ? source->hash : 0);
}

/* Of the file of that name, by which a page knows when to load it again; null where it is missing.
 */
static void write_hash(JsonWriter *writer, const char *key, const Content *content,
                       const char *name) {
  const Asset *asset = content_find(content, ASSET_MEDIA, name, NULL);
  char hash[17];
  if (asset) snprintf(hash, sizeof hash, "%016" PRIx64, hash_with_source(content, asset));
  write_string(writer, key, asset ? hash : NULL);
}

static void write_hashes(JsonWriter *writer, const char *key, json_t *used,
                         const Content *content) {
  write_object(writer, key);
  for (void *entry = json_object_iter(used); entry; entry = json_object_iter_next(used, entry))
    write_hash(writer, json_object_iter_key(entry), content, json_object_iter_key(entry));
  write_object_end(writer);
}

static void write_music(JsonWriter *writer, const DrawMusic *music, const Content *content) {
  write_object(writer, "music");
  write_string(writer, "sound", music->sound);
  write_hash(writer, "hash", content, music->sound);
  write_number(writer, "volume", music->volume);
  write_number(writer, "fade", music->fade);
  write_object_end(writer);
}

void list_json_write(JsonWriter *writer, const DrawList *list, const Content *content) {
  write_number(writer, "width", list->width);
  write_number(writer, "height", list->height);
  write_box(writer, "area", list->area);
  write_number(writer, "stretch", list->stretch);
  write_color(writer, "background", list->background);
  write_color(writer, "fade", list->fade);
  if (view_is_dark(list)) write_lighting(writer, list);
  write_flag(writer, "pins", list->has_pins);
  write_flag(writer, "dialog", list->has_dialog);
  if (list->is_flipped) write_number(writer, "flippedAbout", list->found.centre.y);
  write_amount(writer, "leftOut", (double)list->left_out);
  if (list->music.sound) write_music(writer, &list->music, content);

  json_t *used = json_object();
  write_array(writer, "items");
  array_each (item, &list->items) write_item(writer, item, used);
  write_array_end(writer);
  write_array(writer, "entities");
  array_each (drawn, &list->entities) write_entity(writer, drawn);
  write_array_end(writer);
  write_hashes(writer, "pictures", used, content);
  json_object_clear(used);
  array_each (item, &list->items)
    if (item->kind == ITEM_TEXT && item->text.font)
      json_object_set_nocheck(used, item->text.font, json_null());
  if (json_object_size(used)) write_hashes(writer, "fonts", used, content);
  json_decref(used);
}
