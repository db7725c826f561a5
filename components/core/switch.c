/* Switch: a lever, plate or button that is on or off. */
#include "generated/switch.h"

#include "components/core/switch.h"
#include "components/turns/turns.h"
#include "engine/draw.h"

#define BUTTON_MOMENT 0.25

static bool is_locked(const Game *game, const Switch *lever) {
  return lever->needs_flag && !game_flag(game, lever->needs_flag);
}

static void announce(Game *game, Entity self, Switch *lever) {
  if (lever->is_on == lever->was_on) return;
  lever->was_on = lever->is_on;
  game_send(game, self, lever->is_on ? lever->on_message : lever->off_message, NO_VALUE);
}

static void turn(Game *game, Entity self, Switch *lever, bool on) {
  lever->is_on = on;
  lever->off_in = on ? lever->on_time : 0;
  lever->on_cause = game_cause(game);
  announce(game, self, lever);
}

void switch_do_on(Game *game, Entity self, Switch *lever) {
  if (!is_locked(game, lever)) turn(game, self, lever, true);
}

void switch_do_off(Game *game, Entity self, Switch *lever) { turn(game, self, lever, false); }

void switch_do_toggle(Game *game, Entity self, Switch *lever) {
  if (lever->is_on)
    switch_do_off(game, self, lever);
  else
    switch_do_on(game, self, lever);
}

void switch_start(Game *game, Entity self, Switch *lever) {
  lever->was_on = lever->is_on;
  if (lever->is_on && lever->off_in == 0) lever->off_in = lever->on_time;
}

void switch_changed(Game *game, Entity self, Switch *lever, int property) {
  if (property == SWITCH_IS_ON) turn(game, self, lever, lever->is_on);
}

void switch_update(Game *game, Entity self, Switch *lever) {
  if (lever->off_in == 0) {
    part_sleep(game->world, &lever->part);
  } else if (countdown(game, &lever->off_in)) {
    game_because(game, lever->on_cause);
    game_note(game, "its time ran out");
    turn(game, self, lever, false);
  }
}

Verdict switch_work(Game *game, Entity self, Switch *lever) {
  if (!lever->is_on && is_locked(game, lever))
    return act_refuse(game, "\"%.100s\" needs the flag \"%.100s\".", entity_name(game->world, self),
                      game_chars(game, lever->needs_flag));
  bool is_button = lever->mode == SWITCH_MODE_BUTTON;
  game_do_action(game, &lever->part, is_button ? SWITCH_DO_ON : SWITCH_DO_TOGGLE, NO_VALUE);
  if (is_button && lever->on_time == 0) lever->off_in = BUTTON_MOMENT;
  return VERDICT_TAKEN;
}

static bool can_be_clicked(Game *game, Entity self, const Switch *lever) {
  return lever->mode != SWITCH_MODE_PLATE && game_shows(game, self);
}

Verdict switch_act(Game *game, Entity self, Switch *lever, const Act *act) {
  if (act->type != ACT_CLICK || !entity_equal(act->entity, self) ||
      !can_be_clicked(game, self, lever))
    return VERDICT_IGNORED;
  return turns_may_act(game, self) ? switch_work(game, self, lever) : turns_refuse(game, self);
}

void switch_moves(Game *game, Entity self, Switch *lever, Moves *moves) {
  if (can_be_clicked(game, self, lever) && turns_may_act(game, self) &&
      (lever->is_on || !is_locked(game, lever)))
    array_push(&moves->acts, (Act){ACT_CLICK, moves->team, .entity = self});
}

Rect switch_area(Game *game, Entity self, Switch *lever) {
  return rect_around(vec2(0, 0), vec2(1, 1));
}

void switch_draw(Game *game, Entity self, Switch *lever, DrawList *list) {
  if (sprite_of(game, self)) return;
  Paint base = {.fill = 0x3A4152FF}, light = {.fill = lever->is_on ? 0x6FE07AFF : 0xD0574FFF};
  if (lever->mode == SWITCH_MODE_LEVER) {
    Vec2 handle[] = {{0, 0.25}, {lever->is_on ? 0.28 : -0.28, -0.25}};
    draw_polyline(list, handle, 2, (Paint){.stroke = 0xC9CEDAFF, .width = 0.09});
    draw_box(list, rect_around(vec2(0, 0.3), vec2(0.7, 0.22)), 0.06, base);
    draw_ellipse(list, rect_around(handle[1], vec2(0.28, 0.28)), light);
    return;
  }
  double corner = lever->mode == SWITCH_MODE_PLATE ? 0.08 : 0.4;
  draw_box(list, rect_around(vec2(0, 0), vec2(0.8, 0.8)), corner, base);
  draw_box(list, rect_around(vec2(0, 0), vec2(0.56, 0.56)), corner * 0.7, light);
}
