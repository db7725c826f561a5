/* screenshot: a PNG of a scene, a run or several frames of one, and a text of what is where. */
#include "host/target.h"
#include "render/overlay.h"
#include "render/paint.h"
#include "tools/handlers.h"
#include "tools/view/render_source.h"

enum {
  DEFAULT_STRIP_WIDTH = 1440,
  MIN_SIDE = 16,
  MAX_SIDE = 16384,
  MAX_CHOSEN_SIDE = 2000, /* models take no larger picture */
  MAX_PANES = 64,
  MAX_AHEAD = 216000, /* frames past the last that was played */
  GUTTER = 4,         /* pixels between panes */
  MAX_PROBLEMS = 20,
  MAX_TEXT_SHOWN = 200, /* bytes */
};

typedef struct {
  RenderSource *source;
  ViewOptions options;
  unsigned overlays;
  bool is_strip;
  int32_t frames[MAX_PANES];
  Pane panes[MAX_PANES];
  Painting painting;
} Shot;

/* Arguments. */

static bool read_overlays(Call *call, Shot *shot) {
  const json_t *names = call_json(call, "overlay");
  for (size_t i = 0; i < json_array_size(names); i++)
    if (!overlays_parse(json_string_value(json_array_get(names, i)), &shot->overlays, &call->error))
      return false;
  return true;
}

/* A count spreads over the frames played so far, or with none over half a second for each. */
static void spread_frames(Shot *shot, size_t count) {
  int64_t last = shot->source->frame;
  if (!last) last = (int64_t)(count - 1) * shot->source->content->fps / 2;
  for (size_t i = 0; i < count; i++)
    shot->frames[i] = (int32_t)(count > 1 ? last * (int64_t)i / (int64_t)(count - 1) : last);
}

/* `frames` is a list of frames or a count of them, so it is checked here as whichever it is. */
static bool check_frames(Call *call) {
  static const Parameter frame = {.type = PARAMETER_INTEGER, .maximum = MAX_FRAME};
  Parameter frames = {"frames", PARAMETER_INTEGER, .minimum = 1, .maximum = MAX_PANES,
                      .members = {&frame, 1}};
  if (json_is_array(call_json(call, "frames"))) frames.type = PARAMETER_ARRAY;
  json_t *checked = call_keep(call, json_pack("{sO}", "frames", call_json(call, "frames")));
  if (arguments_check(checked, (Parameters){&frames, 1}, "screenshot", &call->error))
    return json_object_update(call->arguments, checked) == 0;
  error_append(
      &call->error,
      " Give a film strip's frames, such as [0, 30, 60], or how many to spread over the run.");
  return false;
}

static bool read_frames(Call *call, Shot *shot) {
  shot->painting.pane_count = 1;
  shot->frames[0] = shot->source->frame;
  if (!shot->is_strip) return true;
  const json_t *frames = call_json(call, "frames");
  shot->painting.pane_count =
      json_is_array(frames) ? json_array_size(frames) : (size_t)json_integer_value(frames);
  if (json_is_integer(frames)) spread_frames(shot, shot->painting.pane_count);
  for (size_t i = 0; i < json_array_size(frames); i++) {
    shot->frames[i] = (int32_t)json_integer_value(json_array_get(frames, i));
    if (shot->frames[i] - shot->source->last_frame > MAX_AHEAD)
      return call_fail(call, ERROR_LIMIT, "Frame %d is more than %d past the last one played, %d.",
                       shot->frames[i], MAX_AHEAD, shot->source->last_frame);
  }
  return true;
}

/* Drawing. All from here on runs off the loop. */

static void draw_caption(DrawList *list, int32_t frame) {
  double pixel = fmax((double)SCREEN_WIDTH / list->width, (double)SCREEN_HEIGHT / list->height);
  view_begin_overlay(list);
  draw_on_screen(list, vec2(0, 1));
  draw_text(list, (DrawText){.chars = arena_format(&list->arena, "frame %d", frame),
                             .box = rect_around(vec2(6 * pixel, -5 * pixel), vec2(0, 0)),
                             .size = 13 * pixel,
                             .color = COLOR_WHITE,
                             .outline = COLOR_BLACK,
                             .across = ALIGN_START,
                             .down = ALIGN_END});
}

static bool draw_panes(Call *call, Shot *shot) {
  for (size_t i = 0; i < shot->painting.pane_count; i++) {
    DrawList *list = &shot->panes[i].list;
    if (!render_source_seek(call, shot->source, shot->frames[i])) return false;
    view_free(list);
    overlays_build(list, shot->source->game, shot->options, shot->overlays);
    if (shot->is_strip) draw_caption(list, shot->frames[i]);
    shot->options.height = list->height;
  }
  return true;
}

/* A view that was fitted to each frame would hide what moves, so the panes then share one. */
static bool share_area(Shot *shot) {
  bool differs = false;
  Rect all = shot->panes[0].list.area;
  for (const Pane *pane = shot->panes; pane < shot->panes + shot->painting.pane_count; pane++) {
    if (pane->list.found.has_camera || shot->options.focus.slot) return false;
    differs = differs || !vec2_equal(all.min, pane->list.area.min) ||
              !vec2_equal(all.max, pane->list.area.max);
    all = rect_union(all, pane->list.area);
  }
  shot->options.has_area = differs;
  shot->options.area = all;
  return differs;
}

static bool find_focus(Call *call, Shot *shot) {
  const char *name = call_string(call, "focus");
  if (!name) return true;
  if (!render_source_seek(call, shot->source, shot->source->frame)) return false;
  shot->options.focus = lookup_entity(shot->source->game->world, name, &call->error);
  return shot->options.focus.slot;
}

/* A film strip's panes, in rows. */
typedef struct {
  int columns, rows, gutter;
} Layout;

/* Sizes the panes for a picture of this size, and draws them. A height of 0 is chosen to fit. */
static bool draw_at_size(Call *call, Shot *shot, Layout *layout, int width, int height) {
  shot->painting.width = width;
  layout->gutter = width < 16 * GUTTER * layout->columns ? 0 : GUTTER;
  shot->options.width = (width - (layout->columns - 1) * layout->gutter) / layout->columns;
  if (height)
    shot->options.height = MAX((height - (layout->rows - 1) * layout->gutter) / layout->rows, 1);
  return draw_panes(call, shot) && (!share_area(shot) || draw_panes(call, shot));
}

static bool lay_out(Call *call, Shot *shot) {
  Painting *painting = &shot->painting;
  int count = (int)painting->pane_count, columns = count <= 3 ? count : (int)ceil(sqrt(count));
  Layout layout = {columns, (count + columns - 1) / columns};
  int width =
      (int)call_integer(call, "width", count > 1 ? DEFAULT_STRIP_WIDTH : DEFAULT_VIEW_WIDTH);
  double height = (double)call_integer(call, "height", 0);
  if (!draw_at_size(call, shot, &layout, width, (int)height)) return false;
  if (height == 0) {
    height = (double)layout.rows * shot->options.height + (layout.rows - 1) * layout.gutter;
    /* Whoever asks for a greater width can take any height too. */
    if (height > MAX_CHOSEN_SIDE && width <= MAX_CHOSEN_SIDE) {
      if (!call_json(call, "width"))
        width = MAX((int)ceil(width * MAX_CHOSEN_SIDE / height), MIN_SIDE * columns);
      height = MAX_CHOSEN_SIDE;
      if (!draw_at_size(call, shot, &layout, width, (int)height)) return false;
    }
  }
  if (height > MAX_SIDE || height * painting->width > MAX_PAINTED_PIXELS)
    return call_fail(
        call, ERROR_LIMIT,
        "The picture would be %d by %.0f pixels. The limit is %d a side and %d million "
        "in all, so give a smaller \"width\" or \"height\".",
        painting->width, height, MAX_SIDE, MAX_PAINTED_PIXELS / 1000000);
  painting->height = (int)height;
  for (int i = 0; i < count; i++) {
    shot->panes[i].x = i % columns * (shot->options.width + layout.gutter);
    shot->panes[i].y = i / columns * (shot->options.height + layout.gutter);
  }
  return true;
}

/* The JSON that goes with the picture. */

static void write_box(JsonWriter *writer, const char *key, Rect box, double precision) {
  double numbers[] = {box.min.x, box.min.y, rect_size(box).x, rect_size(box).y};
  write_array(writer, key);
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    write_number(writer, NULL, round(numbers[i] * precision) / precision + 0.0);
  write_array_end(writer);
}

static void write_entity(JsonWriter *writer, const Pane *pane, const DrawnEntity *drawn) {
  Rect box = affine_bounds(view_to_pixels(&pane->list), drawn->bounds);
  Vec2 corner = vec2(pane->x, pane->y);
  write_object(writer, NULL);
  write_number(writer, "id", drawn->entity.id);
  write_string(writer, "name", drawn->name);
  write_box(writer, "box", (Rect){vec2_add(box.min, corner), vec2_add(box.max, corner)}, 1);
  if (drawn->says && strcmp(drawn->says, drawn->name) != 0)
    write_chars(writer, "text", drawn->says, strnlen(drawn->says, MAX_TEXT_SHOWN));
  if (!drawn->is_drawn) write_boolean(writer, "drawn", false);
  write_object_end(writer);
}

/* As many as fit in `room` characters, beginning with the focus, then what is drawn. */
static void write_entities(JsonWriter *writer, const Pane *pane, Entity focus, size_t room) {
  size_t end = writer->out->length + room, written = 0;
  write_array(writer, "entities");
  for (int turn = 0; turn < 3; turn++) {
    array_each (drawn, &pane->list.entities) {
      if (turn != (entity_equal(drawn->entity, focus) ? 0 : drawn->is_drawn ? 1 : 2)) continue;
      JsonMark before = write_mark(writer);
      write_entity(writer, pane, drawn);
      if (writer->out->length > end) {
        write_undo(writer, before);
        break;
      }
      written++;
    }
  }
  write_array_end(writer);
  if (written < pane->list.entities.count)
    write_number(writer, "total", (double)pane->list.entities.count);
}

static void write_pane(JsonWriter *writer, const Shot *shot, const Pane *pane) {
  enum { FIXED_PART = 180 };
  write_box(writer, "area", pane->list.area, 1000);
  if (pane->list.left_out) write_number(writer, "leftOut", (double)pane->list.left_out);
  write_entities(writer, pane, shot->options.focus,
                 REPLY_LIMIT * 2 / 3 / shot->painting.pane_count - FIXED_PART);
}

static void write_problem(JsonWriter *writer, const char *key, const char *name,
                          const char *message) {
  write_object(writer, NULL);
  write_string(writer, key, name);
  write_string(writer, "message", message);
  write_object_end(writer);
}

static void write_problems(JsonWriter *writer, const Painting *painting) {
  size_t count = 0;
  Error error;
  write_array(writer, "warnings");
  if (!lacking_is_none(&painting->lacking, &error)) {
    write_problem(writer, "code", "missing_character", error.message);
    count++;
  }
  array_each (font, &painting->typefaces.problems)
    if (count++ < MAX_PROBLEMS) write_problem(writer, "font", font->name, font->message);
  array_each (picture, &painting->pictures.pictures)
    if ((*picture)->problem && count++ < MAX_PROBLEMS)
      write_problem(writer, "image", (*picture)->name, (*picture)->problem);
  write_array_end(writer);
  if (count > MAX_PROBLEMS) write_number(writer, "warningCount", (double)count);
}

static void write_text(JsonWriter *writer, const Shot *shot) {
  render_source_write(writer, shot->source);
  write_number(writer, "width", shot->painting.width);
  write_number(writer, "height", shot->painting.height);
  write_problems(writer, &shot->painting);
  if (!shot->is_strip) {
    write_pane(writer, shot, shot->panes);
    return;
  }
  write_array(writer, "frames");
  for (size_t i = 0; i < shot->painting.pane_count; i++) {
    const Pane *pane = &shot->panes[i];
    write_object(writer, NULL);
    write_number(writer, "frame", shot->frames[i]);
    if (shot->frames[i] > shot->source->last_frame) write_boolean(writer, "foreseen", true);
    write_box(writer, "box",
              (Rect){{pane->x, pane->y}, {pane->x + pane->list.width, pane->y + pane->list.height}},
              1);
    write_pane(writer, shot, pane);
    write_object_end(writer);
  }
  write_array_end(writer);
}

static bool render(Call *call, void *state) {
  Shot *shot = state;
  Buffer png = {0};
  bool ok = find_focus(call, shot) && lay_out(call, shot) &&
            paint_png(&shot->painting, &png, &call->error);
  if (ok) {
    call_attach(call, "image/png", png.bytes, png.length);
    write_text(&call->reply, shot);
  }
  buffer_free(&png);
  picture_cache_free(&shot->painting.pictures);
  typefaces_free(&shot->painting.typefaces);
  for (size_t i = 0; i < shot->painting.pane_count; i++) view_free(&shot->panes[i].list);
  return ok;
}

bool tool_screenshot(Call *call) {
  Shot *shot = arena_new(&call->arena, Shot, 1);
  shot->is_strip = call_json(call, "frames") != NULL;
  if (shot->is_strip && !check_frames(call)) return false;
  Target target;
  if (!read_overlays(call, shot) || !call_read_target(call, &target)) return false;
  const char *run = call->client.seat;
  shot->source = target.run
                     ? render_source_of_run(call, run ? run : target.run->handle, shot->is_strip)
                     : render_source_of_scene(call, target.document->name);
  if (!shot->source || !read_frames(call, shot)) return false;
  shot->painting.panes = shot->panes;
  shot->painting.background = shot->is_strip ? COLOR_BLACK : 0;
  shot->painting.pictures.content = shot->painting.typefaces.content = shot->source->content;
  shot->painting.cancelled = &call->cancelled;
  return call_finish_in_background(call, render, shot);
}
