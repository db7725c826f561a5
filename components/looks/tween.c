/* Tween: moves a field of its entity to a value. It updates before a pause takes hold, so that it
 * can go on in a menu. */
#include "generated/tween.h"

#include "components/looks/tween_target.h"
#include "engine/check/checker.h"
#include "engine/draw/draw.h"
#include "engine/world/gaps.h"

/* Easing. Each curve goes from 0 to 1 as its time does. */

/* A fall, and three hops of half the width of the one before. */
static double bounced(double time) {
  double at = time * 2.75;
  if (at < 1) return at * at;
  double half = at < 2 ? 0.5 : at < 2.5 ? 0.25 : 0.125, middle = 3 - 3 * half;
  return 1 - half * half + (at - middle) * (at - middle);
}

static double eased(TweenEasing easing, double time) {
  double left = 1 - time;
  switch (easing) {
  case TWEEN_EASING_LINEAR: break;
  case TWEEN_EASING_IN: return time * time;
  case TWEEN_EASING_OUT: return 1 - left * left;
  case TWEEN_EASING_IN_OUT: return time * time * (3 - 2 * time);
  case TWEEN_EASING_BACK: return 1 - left * left * (3 * left - 2);
  case TWEEN_EASING_BOUNCE: return bounced(time);
  case TWEEN_EASING_ELASTIC: return 1 - left * left * left * left * vec2_from_angle(time * 1080).x;
  }
  return time;
}

static double mixed(double from, double to, double fraction) {
  return fraction == 1 ? to : from + (to - from) * fraction;
}

static Value mixed_value(Value from, Value to, double fraction) {
  if (to.kind == VALUE_COLOR) return value_color(color_mix(from.color, to.color, fraction));
  if (to.kind == VALUE_NUMBER) return value_number(mixed(from.number, to.number, fraction));
  return value_vector(vec2(mixed(from.vector.x, to.vector.x, fraction),
                           mixed(from.vector.y, to.vector.y, fraction)));
}

/* Its field and its ends. */

typedef struct {
  TweenTarget target;
  Value from, to; /* `from` may be nothing */
} Plan;

/* `from` or `to`, as JSON text that is empty where it is not given. */
static Value end_of(const World *world, const Tween *tween, int property) {
  return component_get(world, &tween->base, &tween_type.properties.items[property]);
}

/* NULL, or the key of the property that is at fault. */
static const char *make_plan(World *world, const Tween *tween, Plan *plan, Error *error) {
  *plan = (Plan){0};
  if (!tween_target_find(world, tween->base.entity, tween->field, &plan->target, error))
    return "field";
  Value from = end_of(world, tween, TWEEN_FROM), to = end_of(world, tween, TWEEN_TO);
  if (!to.text) {
    error_fill(error, ERROR_INVALID_ARGUMENT, "It needs a `to`: the value that it ends at.");
    return "to";
  }
  if (from.text && !tween_target_convert(world, plan->target, from, false, &plan->from, error)) {
    error_prepend(error, "`from` does not fit %.100s: ", world_chars(world, tween->field));
    return "from";
  }
  if (!tween_target_convert(world, plan->target, to, tween->relative, &plan->to, error)) {
    error_prepend(error, "`to` does not fit %.100s: ", world_chars(world, tween->field));
    return "to";
  }
  if (!tween->relative || plan->to.kind != VALUE_COLOR) return NULL;
  error_fill(error, ERROR_INVALID_ARGUMENT, "A color can't be added to. Turn `relative` off.");
  return "relative";
}

void tween_lint(const Game *game, Entity self, const Tween *tween, Checker *checker) {
  Plan plan;
  Error error;
  const char *fault = make_plan(checker->world, tween, &plan, &error);
  if (fault)
    checker_report(checker,
                   (Problem){SEVERITY_ERROR, "bad_tween",
                             .site = checker_site_of(checker, &tween->base, fault)},
                   "%s", error.message);
}

/* All that is over is alike. */
static void halt(Tween *tween) {
  tween->is_playing = false;
  tween->elapsed = 0;
  tween->origin = tween->goal = NO_VALUE;
}

static bool give_up(Game *game, Tween *tween, const Error *error) {
  game_warn(game, tween->base.entity, "bad_tween", "The Tween on \"%.100s\" can't play. %s",
            entity_name(game->world, tween->base.entity), error->message);
  halt(tween);
  return false;
}

static bool find_target(Game *game, Tween *tween, TweenTarget *target) {
  World *world = game->world;
  int32_t version = (int32_t)(world->state.tree_version + 1);
  if (USES_CACHES && tween->bound_at == version) {
    Component *owner = component_at(world, (ComponentId)tween->bound_component);
    const Field *fields = owner ? component_type(world, owner)->properties.items : entity_fields;
    *target = (TweenTarget){tween->base.entity, owner, &fields[tween->bound_field],
                            (TweenAxis)tween->bound_axis};
    return true;
  }
  Error error;
  if (!tween_target_find(world, tween->base.entity, tween->field, target, &error))
    return give_up(game, tween, &error);
  const Component *owner = target->component;
  const Field *fields = owner ? component_type(world, owner)->properties.items : entity_fields;
  tween->bound_at = version;
  tween->bound_component = owner ? (int32_t)owner->id : 0;
  tween->bound_field = (int32_t)(target->field - fields);
  tween->bound_axis = (int32_t)target->axis;
  return true;
}

/* Settles where it goes from and to. One that is under way keeps where it began. */
static bool set_out(Game *game, Tween *tween) {
  Plan plan;
  Error error;
  if (make_plan(game->world, tween, &plan, &error)) return give_up(game, tween, &error);
  if (plan.from.kind)
    tween->origin = plan.from;
  else if (tween->origin.kind != plan.to.kind)
    tween->origin = tween_target_get(game->world, plan.target);
  tween->goal = plan.to;
  if (tween->relative && plan.to.kind == VALUE_NUMBER)
    tween->goal.number = saturated(tween->origin.number + plan.to.number);
  else if (tween->relative)
    tween->goal.vector = vec2_saturated(vec2_add(tween->origin.vector, plan.to.vector));
  return true;
}

/* Playing. */

void tween_do_play(Game *game, Entity self, Tween *tween) {
  TweenTarget target;
  if (!find_target(game, tween, &target)) return;
  tween->is_playing = true;
  tween->affects_rules = tween->message || !tween_target_is_looks(game->world, target);
  tween->elapsed = -game_frames_in(game, tween->delay);
  bool waits_for_origin =
      tween->elapsed && !end_of(game->world, tween, TWEEN_FROM).text && !tween->origin.kind;
  if (!waits_for_origin && set_out(game, tween)) tween_target_jump(game, target, tween->origin);
}

void tween_do_stop(Game *game, Entity self, Tween *tween) { halt(tween); }

void tween_start(Game *game, Entity self, Tween *tween) {
  if (tween->autoplay && !tween->play_on) tween_do_play(game, self, tween);
}

bool tween_hear(Game *game, Entity self, Tween *tween, const Message *message) {
  tween_do_play(game, self, tween);
  return true;
}

/* A new field or end sends it on its way again, from where the field is. */
void tween_changed(Game *game, Entity self, Tween *tween, int property) {
  tween->bound_at = 0;
  /* How far it had come did not count until now. */
  if (tween->message && !tween->affects_rules) component_note_read(game->world, &tween->base);
  tween->affects_rules |= tween->message != 0;
  if (property != TWEEN_FIELD && property != TWEEN_TO && property != TWEEN_FROM &&
      property != TWEEN_RELATIVE)
    return;
  bool goes_on = tween->is_playing || (tween->autoplay && !tween->play_on);
  halt(tween);
  tween->is_playing = goes_on;
  tween->elapsed = goes_on ? -game_frames_in(game, tween->delay) : 0;
}

bool tween_get_playing(const Game *game, Entity self, const Tween *tween) {
  component_note_read(game->world, &tween->base);
  return tween->is_playing;
}

bool tween_busy(const Game *game, Entity self, const Tween *tween) {
  return tween->is_playing && tween->affects_rules && !tween->loop;
}

/* A pause holds the rules still, but for those of a menu. */
static bool is_held(const Game *game, Entity self, const Tween *tween) {
  return tween->affects_rules && game_is_paused(game) && !game_is_pinned(game, self) &&
         !component_find_above(game->world, self, TYPE_PANEL);
}

static bool moves_only_scenery(const Game *game, const Tween *tween, TweenTarget target) {
  if (tween->message || target.component) return false;
  each_inside (entity, game->world, target.entity)
    if (collider_of(game, entity) || tilemap_of(game, entity)) return false;
  return true;
}

void tween_update(Game *game, Entity self, Tween *tween) {
  World *world = game->world;
  TweenTarget target;
  if (!tween->is_playing || !find_target(game, tween, &target)) {
    component_sleep(world, &tween->base);
    return;
  }
  bool is_looks = tween_target_is_looks(world, target);
  tween->affects_rules = tween->message || !is_looks;
  if (target.component && is_looks && component_was_read(world, target.component))
    component_note_read(world, &tween->base);
  if (world->reads && tween_busy(game, self, tween))
    world_note_gap(world,
                   moves_only_scenery(game, tween, target) ? GAP_SCENERY_MOVES : GAP_RULES_MOVE);
  if (is_held(game, self, tween) || ++tween->elapsed <= 0) return;
  if (tween->goal.kind != tween_target_get(world, target).kind && !set_out(game, tween)) return;
  if (tween->elapsed == 1) tween_target_jump(game, target, tween->origin);

  int32_t way = MAX(game_frames_in(game, tween->seconds), 1);
  double ways = tween->ping_pong ? 2 : 1, time = fmin((double)tween->elapsed / way, ways);
  double fraction = eased(tween->easing, time > 1 ? 2 - time : time);
  tween_target_set(game, target, mixed_value(tween->origin, tween->goal, fraction));
  if (time < ways) return;
  tween->elapsed = 0;
  if (!tween->loop) halt(tween);
  game_note(game, "its %.100s came to its end", game_chars(game, tween->field));
  game_send(game, self, tween->message, NO_VALUE);
}
