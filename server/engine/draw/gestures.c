#include "engine/draw/gestures.h"

#include "engine/game/component_api.h"
#include "engine/game/declared_moves.h"

enum { CAN_GRAB = 1, CAN_DROP = 2, IS_HELD = 4 };

static const Color LIGHT = 0xFFE9A0FF, DROP_LIGHT = 0x8AF5A8FF, BUTTON = 0x3D6FD1FF;

static void mark(DrawList *list, Entity entity, uint32_t how) {
  if (entity.slot) map_set(&list->gestures, entity.id, map_get(&list->gestures, entity.id) | how);
}

static bool is_held(const Game *game, const DeclaredMove *move) {
  return move->drag.slot && move->drag.id == game->state.dragged;
}

void gestures_gather(DrawList *list, const Game *game) {
  const DeclaredMoves *moves = declared_moves(game);
  bool holds_any = false;
  array_each (move, &moves->all)
    holds_any |= is_held(game, move) && gesture_is_offered(game, move, list->viewer);
  array_each (move, &moves->all) {
    if (!gesture_is_offered(game, move, list->viewer) || holds_any != is_held(game, move)) continue;
    mark(list, move->click, CAN_GRAB);
    mark(list, move->drag, holds_any ? CAN_GRAB | IS_HELD : CAN_GRAB);
    mark(list, move->to, CAN_DROP);
  }
}

bool gestures_draw_entity(DrawList *list, const Game *game) {
  Entity entity = list->current.entity;
  uint32_t how = list->is_measuring ? 0 : map_get(&list->gestures, entity.id);
  Rect area;
  if (!how || !gesture_area(game, entity, &area)) return false;
  Vec2 shown = game->state.pointer;
  if (list->current.style.is_flipped) shown.y = 2 * list->found.centre.y - shown.y;
  if (how & IS_HELD) {
    Vec2 pointer = draw_flipped(list, affine_apply_inverse(list->current.style.to_world, shown));
    draw_entity_moved(list, affine_make(pointer, 0, vec2(1, 1)));
    draw_entity_lift(list, LIFT_HELD);
  }
  Vec2 size = rect_size(area);
  double side = fmin(size.x, size.y);
  bool is_under_pointer =
      rect_contains(area, affine_apply_inverse(list->current.style.to_world, shown));
  bool has_pointer = !vec2_is_zero(game->state.pointer); /* as the game began */
  Color light = how & CAN_GRAB ? LIGHT : DROP_LIGHT;
  double strength = has_pointer && is_under_pointer ? 2 : 1;
  draw_at_order(list, INT32_MAX);
  draw_box(list, rect_around(rect_centre(area), vec2_subtract(size, vec2(side / 12, side / 12))),
           side / 8,
           (Paint){.fill = color_faded(light, 0.08 * strength),
                   .stroke = color_faded(light, 0.45 * strength),
                   .width = side / 28,
                   .is_dashed = !(how & CAN_GRAB)});
  return how & CAN_GRAB;
}

/* Buttons, in screen units from the middle of the bottom edge. */

enum { FEW_COLUMNS = 6, MOST_COLUMNS = 10, MOST_BUTTONS = 60 };

static Rect button_box(int index, int count) {
  int columns = count <= 2 * FEW_COLUMNS ? FEW_COLUMNS : MOST_COLUMNS;
  int rows = (count + columns - 1) / columns, row = index / columns;
  int in_row = MIN(columns, count - row * columns);
  Vec2 pitch = vec2((SCREEN_WIDTH - 0.5) / MAX(MIN(count, columns), 5), rows > 2 ? 0.55 : 0.85);
  Vec2 centre =
      vec2((index % columns - (in_row - 1) / 2.0) * pitch.x, -0.15 - (rows - row - 0.5) * pitch.y);
  return rect_around(centre, vec2_subtract(pitch, vec2(0.14, 0.12)));
}

static void draw_button(DrawList *list, Rect box, const char *label, Color face) {
  Vec2 size = rect_size(box);
  draw_box(list, box, size.y * 0.22,
           (Paint){.fill = face, .stroke = color_mix(face, COLOR_BLACK, 0.45), .width = 0.04});
  draw_text(list, (DrawText){.chars = label,
                             .box = rect_around(rect_centre(box), vec2_scale(size, 0.88)),
                             .size = size.y * 0.5,
                             .color = color_ink_on(face),
                             .is_bold = true});
}

static bool has_button(const DrawList *list, const Game *game, const DeclaredMove *move) {
  return gesture_is_button(move) && gesture_is_offered(game, move, list->viewer);
}

void gestures_draw_buttons(DrawList *list, const Game *game) {
  const DeclaredMoves *moves = declared_moves(game);
  int count = 0, index = 0;
  array_each (move, &moves->all) count += has_button(list, game, move);
  if (!count) return;
  array_each (item, &list->items)
    if (item->choice) return; /* a dialogue waits, and would take the `choose` */
  view_begin_overlay(list);
  draw_on_screen(list, vec2(0.5, 1));
  int places = MIN(count, MOST_BUTTONS), shown = count > places ? places - 1 : places;
  Buffer label = {0};
  array_each (move, &moves->all) {
    if (index == shown || !has_button(list, game, move)) continue;
    label.length = 0;
    gesture_print_label(&label, game, move);
    draw_as_choice(list, index + 1);
    draw_button(list, button_box(index++, places), buffer_string(&label), BUTTON);
  }
  buffer_free(&label);
  draw_as_choice(list, 0);
  if (shown < count)
    draw_button(list, button_box(shown, places),
                arena_format(&list->arena, "%d more", count - shown), DEFAULT_BACKGROUND);
}
