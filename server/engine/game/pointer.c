#include "engine/game/pointer.h"

#include "engine/game/internal.h"

Pointer pointer_read(const Game *game) {
  const PointerButton *button = &game->state.button;
  world_note_read(game->world, READS_POINTER);
  if (game->is_in_frame && (button->is_down || button->was_released))
    game_resume_cause(game->world->game, button->cause);
  return (Pointer){game->state.pointer, *button};
}

void pointer_apply(Game *game, const Act *act) {
  PointerButton *button = &game->state.button;
  bool is_point = act->type == ACT_POINT;
  bool goes_down = !is_point || act->button == POINT_DOWN;
  bool goes_up = is_point ? act->button == POINT_UP : !act->keeps_hold;
  game->state.pointer = act->position;
  button->cause = game_cause(game);
  if (goes_down && !button->is_down) {
    button->is_down = button->was_pressed = true;
    button->pressed_at = act->position;
    button->pressed_on = is_point ? act->entity.id : 0;
  }
  if (goes_up && button->is_down) {
    button->is_down = false;
    button->was_released = true;
    button->pressed_on = 0;
  }
}

bool pointer_drags(const Game *game, const Act *point, Act *drag) {
  const PointerButton *button = &game->state.button;
  Entity held = button->pressed_on ? lookup_id(game->world, button->pressed_on) : NO_ENTITY;
  if (!held.slot || !entity_is_active(game->world, held)) return false;
  Vec2 to =
      point->has_position ? point->position : entity_world_position(game->world, point->entity);
  *drag = (Act){ACT_DRAG,          point->team,         .entity = held,
                .position = to,    .area = point->area, .has_position = true,
                .keeps_hold = true};
  return !vec2_equal(to, button->pressed_at) || !vec2_equal(to, game->state.pointer);
}
