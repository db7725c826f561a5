#include "render/overlay.h"

#include <strings.h>

#include "base/number.h"
#include "engine/game/component_api.h"

enum { MAX_LABELS = 300, MAX_WIRES = 2000, LABEL_SIZE = 11 /* pixels */ };

#define WIRE_DRIVES ((Color)0xFF9F43FF)
#define WIRE_READS ((Color)0xB794FFFF)

bool overlays_parse(const char *names, unsigned *overlays, Error *error) {
  static const char *const known[] = {"vectors", "names", "wires", "grid"};
  for (size_t length; *(names += strspn(names, ", ")); names += length) {
    length = strcspn(names, ", ");
    size_t i = 0;
    while (i < COUNT_OF(known) && (strncasecmp(names, known[i], length) != 0 || known[i][length]))
      i++;
    if (i == COUNT_OF(known)) {
      error_fill(error, ERROR_INVALID_ARGUMENT,
                 "There is no overlay \"%.*s\". Use vectors, names, wires or grid.",
                 (int)MIN(length, 80), names);
      for (i = 0; i < COUNT_OF(known); i++) error_add_choice(error, known[i]);
      return false;
    }
    *overlays |= 1U << i;
  }
  return true;
}

/* Everything here is drawn in the picture's pixels, so that it keeps its size at any zoom. */
static void draw_in_pixels(DrawList *list) {
  double across = 1 / view_scale(list);
  draw_transformed(list, (Affine){{across, 0}, {0, across / list->stretch}, list->area.min});
}

static Vec2 to_pixels(const DrawList *list, Vec2 point) {
  return affine_apply(view_to_pixels(list), point);
}

static void draw_label(DrawList *list, const char *chars, Vec2 at, Align across, Color color) {
  draw_text(list, (DrawText){.chars = chars,
                             .box = {at, at},
                             .size = LABEL_SIZE,
                             .color = color,
                             .outline = 0x000000D8,
                             .across = across,
                             .down = ALIGN_START});
}

static void draw_line(DrawList *list, Vec2 from, Vec2 to, Paint paint) {
  draw_polyline(list, (Vec2[]){from, to}, 2, paint);
}

/* The grid. */

/* The least of 1, 2, 10, 20, 100... units that is this many pixels. Each divides the next. */
static double round_step(const DrawList *list, double pixels) {
  double step = 1, scale = view_scale(list) * fmin(list->stretch, 1);
  for (int i = 0; step * scale < pixels; i++) step *= i % 2 ? 5 : 2;
  return step;
}

static void draw_grid_lines(DrawList *list, bool is_vertical) {
  double step = round_step(list, 12), labelled = round_step(list, 36);
  double low = is_vertical ? list->area.min.x : list->area.min.y;
  double high = is_vertical ? list->area.max.x : list->area.max.y;
  for (int i = 0, count = clamp_to_int((high - low) / step) + 1; i < count; i++) {
    double at = (ceil(low / step) + i) * step + 0.0;
    bool has_label = fmod(at, labelled) == 0;
    Vec2 pixel = to_pixels(list, vec2(at, at));
    Vec2 from = is_vertical ? vec2(floor(pixel.x) + 0.5, 0) : vec2(0, floor(pixel.y) + 0.5);
    Vec2 to = is_vertical ? vec2(from.x, list->height) : vec2(list->width, from.y);
    Color color = at == 0 ? 0xA8B4CCC0 : has_label ? 0xA8B4CC58 : 0xA8B4CC30;
    draw_line(list, from, to, (Paint){.stroke = color, .width = 1});
    if (!has_label || (!is_vertical && from.y < LABEL_SIZE + 4)) continue;
    char number[NUMBER_SIZE];
    number_format(at, number);
    draw_label(list, number, vec2_add(from, vec2(3, 1)), ALIGN_START, 0xD5DCEAFF);
  }
}

/* Names. */

static bool overlaps_any(const Rect *taken, size_t count, Rect box) {
  for (const Rect *other = taken; other < taken + count; other++) {
    if (box.min.x < other->max.x && box.max.x > other->min.x && box.min.y < other->max.y - 0.5 &&
        box.max.y > other->min.y + 0.5) {
      return true;
    }
  }
  return false;
}

/* Above its entity, or as little further down as keeps it clear of the others. */
static void draw_names(DrawList *list) {
  Rect taken[MAX_LABELS];
  size_t count = 0, tries = 0;
  array_each (drawn, &list->entities) {
    if (count == MAX_LABELS || tries++ == 10 * (size_t)MAX_LABELS) break;
    const char *name =
        *drawn->name ? drawn->name : arena_format(&list->arena, "#%u", drawn->entity.id);
    DrawItem label = {.kind = ITEM_TEXT, .text = {.chars = name, .size = LABEL_SIZE}};
    Vec2 size = rect_size(item_bounds(&label));
    Vec2 at = to_pixels(list, vec2(rect_centre(drawn->bounds).x, drawn->bounds.min.y));
    at.x = fmax(fmin(at.x, list->width - size.x / 2), size.x / 2);
    at.y = fmax(at.y - size.y - 1, 0);
    for (int row = 0; row < 4; row++) {
      if (row) at.y += size.y;
      Rect box = {{at.x - size.x / 2, at.y}, {at.x + size.x / 2, at.y + size.y}};
      if (overlaps_any(taken, count, box)) continue;
      draw_label(list, name, at, ALIGN_CENTRE, drawn->is_drawn ? COLOR_WHITE : 0x9FE3FFFF);
      taken[count++] = box;
      break;
    }
  }
}

/* Wires. Any component with a property that names another entity's action or output has them. */

static void draw_arrow(DrawList *list, Vec2 from, Vec2 to, Color color, const char *label) {
  from = to_pixels(list, from);
  to = to_pixels(list, to);
  double length = vec2_distance(from, to);
  if (!(length < 1e6)) return;
  draw_ellipse(list, rect_around(from, vec2(7, 7)), (Paint){.fill = color});
  if (length > 1) {
    Vec2 back = vec2_scale(vec2_subtract(from, to), 11 / length);
    Vec2 base = vec2_add(to, back), side = vec2(-back.y * 0.45, back.x * 0.45);
    draw_line(list, from, base, (Paint){.stroke = 0x00000090, .width = 4});
    draw_line(list, from, base, (Paint){.stroke = color, .width = 2});
    draw_polygon(list, (Vec2[]){to, vec2_add(base, side), vec2_subtract(base, side)}, 3,
                 (Paint){.fill = color});
  }
  draw_label(list, label, vec2_add(vec2_lerp(from, to, 0.5), vec2(0, 4)), ALIGN_CENTRE, color);
}

static void find_named(const World *world, const Component *component, const Field *field,
                       Entities *found) {
  const void *member = (const char *)component + field->offset;
  if (field->kind == KIND_LINK) {
    Entity named = lookup_nearest(world, component->entity, ((const Link *)member)->name);
    if (named.slot) array_push(found, named);
  } else if (field->kind == KIND_NAMES) {
    TextSpan names = text_items(world->texts, ((const Names *)member)->items);
    array_each (name, &names) lookup_all_nearest(world, component->entity, *name, found);
  }
}

static void draw_wires_of(DrawList *list, const World *world, const ComponentType *type,
                          const Field *field, size_t *count) {
  const Field *whose = fields_find(type->properties, field->of);
  Entities others = {0};
  for (const Component *component = component_next_of_type(world, type->index, NULL);
       component && *count < MAX_WIRES;
       component = component_next_of_type(world, type->index, component)) {
    others.count = 0;
    find_named(world, component, whose, &others);
    const char *label = world_chars(world, component_get(world, component, field).text);
    Vec2 here = entity_world_position(world, component->entity);
    array_each (other, &others) {
      Vec2 there = entity_world_position(world, *other);
      Rect span = rect_between(here, there);
      if (!rect_intersects(span, list->area) || (*count)++ >= MAX_WIRES) continue;
      if (field->names == NAMES_ACTION)
        draw_arrow(list, here, there, WIRE_DRIVES, label);
      else
        draw_arrow(list, there, here, WIRE_READS, label);
    }
  }
  array_free(&others);
}

static void draw_wires(DrawList *list, const World *world) {
  size_t count = 0;
  each_type (index, world->state.pools) {
    const ComponentType *type = engine_type(world->engine, index);
    array_each (field, &type->properties)
      if (field->of && (field->names == NAMES_ACTION || field->names == NAMES_OUTPUT))
        draw_wires_of(list, world, type, field, &count);
  }
}

void overlays_build(DrawList *list, Game *game, ViewOptions options, unsigned overlays) {
  options.vectors = overlays & OVERLAY_VECTORS;
  view_build(list, game, &options);
  if (!(overlays & ~OVERLAY_VECTORS)) return;
  view_begin_overlay(list);
  draw_in_pixels(list);
  if (overlays & OVERLAY_GRID) {
    draw_grid_lines(list, true);
    draw_grid_lines(list, false);
  }
  if (overlays & OVERLAY_WIRES) draw_wires(list, game->world);
  if (overlays & OVERLAY_NAMES) draw_names(list);
  view_sort(list);
}
