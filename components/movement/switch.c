/* Switch: a lever, plate or button that is on or off. */
#include "generated/switch.h"

#include "components/movement/player.h"
#include "components/spatial/sensors.h"
#include "components/turns/turns.h"
#include "engine/draw/draw.h"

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
  lever->off_in = on && !lever->load ? lever->on_time : 0;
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

bool switch_senses(const Game *game, Entity self, const Switch *lever, SensorQuery *query) {
  sensor_set_touch(game, query, false);
  return lever->mode == SWITCH_MODE_PLATE && (query->visitor->flags & SHAPE_VISITOR) &&
         collider_accepts(game, query);
}

static void step_on(Game *game, Switch *plate, Entity visitor) {
  if (plate->load++) return;
  game_note(game, "%s stepped on it", entity_label(game->world, visitor));
  plate->awaits_flag = is_locked(game, plate);
  game_do_action(game, &plate->base, SWITCH_DO_ON, NO_VALUE);
}

static void step_off(Game *game, Switch *plate, Entity visitor) {
  if (!plate->load || --plate->load) return;
  game_note(game, "%s left it", entity_label(game->world, visitor));
  plate->awaits_flag = false;
  if (!plate->is_on) return;
  game_do_action(game, &plate->base, plate->on_time > 0 ? SWITCH_DO_ON : SWITCH_DO_OFF, NO_VALUE);
}

void switch_space_event(Game *game, Entity self, Switch *lever, const SpaceEvent *event) {
  if (event->kind == SPACE_ENTERED) step_on(game, lever, event->other);
  if (event->kind == SPACE_LEFT) step_off(game, lever, event->other);
}

void switch_update(Game *game, Entity self, Switch *lever) {
  if (lever->awaits_flag) {
    lever->awaits_flag = is_locked(game, lever);
    switch_do_on(game, self, lever);
  } else if (lever->off_in == 0) {
    component_sleep(game->world, &lever->base);
  } else if (countdown(game, &lever->off_in)) {
    game_resume_cause(game, lever->on_cause);
    game_note(game, "its time ran out");
    turn(game, self, lever, false);
  }
}

/* Someone pulls a Lever or pushes a Button. */
static Verdict operate(Game *game, Entity self, Switch *lever) {
  if (!lever->is_on && is_locked(game, lever))
    return act_refuse(game, "\"%.100s\" needs the flag \"%.100s\".", entity_name(game->world, self),
                      game_chars(game, lever->needs_flag));
  bool is_button = lever->mode == SWITCH_MODE_BUTTON;
  game_do_action(game, &lever->base, is_button ? SWITCH_DO_ON : SWITCH_DO_TOGGLE, NO_VALUE);
  if (is_button && lever->on_time == 0) lever->off_in = BUTTON_MOMENT;
  return VERDICT_TAKEN;
}

static bool can_be_clicked(const Game *game, Entity self, const Switch *lever) {
  return lever->mode != SWITCH_MODE_PLATE && game_shows(game, self);
}

/* The distance to the player who could work the switch; INFINITY if nobody could. */
static double reach_to(const Game *game, const Switch *lever, Text team) {
  if (lever->mode == SWITCH_MODE_PLATE) return INFINITY;
  Entity self = lever->base.entity, player = player_beside(game, self, team, false);
  if (!player.slot || !turns_admit(game, self, team)) return INFINITY;
  return vec2_distance(entity_world_position(game->world, self),
                       entity_world_position(game->world, player));
}

/* Of several switches beside the player, Interact works the nearest. */
static bool is_nearest_in_reach(const Game *game, const Switch *lever, Text team) {
  double reach = reach_to(game, lever, team);
  if (reach == INFINITY) return false;
  for (const Switch *other = switch_first(game); other; other = switch_next(game, other))
    if (reach_to(game, other, team) < reach) return false;
  return true;
}

Verdict switch_act(Game *game, Entity self, Switch *lever, const Act *act) {
  if (player_is_press_of(game, act, TEXT_INTERACT) && is_nearest_in_reach(game, lever, act->team))
    return operate(game, self, lever);
  if (act->type != ACT_CLICK || !entity_equal(act->entity, self) ||
      !can_be_clicked(game, self, lever))
    return VERDICT_IGNORED;
  if (!turns_admit(game, self, act->team)) return turns_refuse_seat(game, self, act->team);
  return turns_may_act(game, self) ? operate(game, self, lever) : turns_refuse(game, self);
}

void switch_moves(const Game *game, Entity self, const Switch *lever, Moves *moves) {
  if (is_nearest_in_reach(game, lever, moves->team) && (lever->is_on || !is_locked(game, lever)))
    player_offer_press(game, player_beside(game, self, moves->team, false), moves, TEXT_INTERACT);
  if (can_be_clicked(game, self, lever) && turns_may_act(game, self) &&
      turns_admit(game, self, moves->team) && (lever->is_on || !is_locked(game, lever)))
    array_push(&moves->acts, (Act){ACT_CLICK, moves->team, .entity = self});
}

Rect switch_area(const Game *game, Entity self, const Switch *lever) {
  return rect_around(vec2(0, 0), vec2(1, 1));
}

void switch_draw(const Game *game, Entity self, const Switch *lever, DrawList *list) {
  if (sprite_of(game, self) || figure_of(game, self)) return;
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
