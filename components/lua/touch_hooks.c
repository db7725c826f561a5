#include "components/lua/touch_hooks.h"

#include "components/core/health.h"
#include "components/lua/hooks.h"
#include "components/lua/library.h"
#include "components/spatial/sensors.h"

void touch_hooks_begin(Game *game, LuaScript *script) {
  bool feels = hook_exists(game, script, SCRIPT_HOOK_TOUCHED) ||
               hook_exists(game, script, SCRIPT_HOOK_UNTOUCHED);
  if (feels == script->feels) return;
  script->feels = feels;
  space_reshape(game, script->base.entity);
}

/* Whether a solid keeps the other from getting any nearer than edge to edge. */
static bool stops(const Game *game, const Shape *solid, const Shape *other) {
  return (solid->flags & SHAPE_SOLID) &&
         ((other->flags & SHAPE_SOLID) || entity_has_any(game->world, other->entity, MOVER_TYPES));
}

static void ignore_results(lua_State *lua, int first, void *context) {}

/* Only an entity's first Script is asked and told, on behalf of them all. */

bool lua_script_senses(const Game *game, Entity self, const LuaScript *script, SensorQuery *query) {
  const Shape *own = query->sensor, *other = query->visitor;
  if (!(own->flags & SHAPE_FEELER) || !(other->flags & SHAPE_SHOWN)) return false;
  sensor_set_touch(game, query, stops(game, own, other) || stops(game, other, own));
  return shape_is_tangible(game, other) && collider_accepts(game, query);
}

static void tell(Game *game, LuaScript *script, ScriptHook hook, Entity other) {
  Entity self = script->base.entity;
  if (!entity_is_active(game->world, self) || !hook_exists(game, script, hook)) return;
  game_note(game, "%s %s %s", entity_label(game->world, self),
            hook == SCRIPT_HOOK_TOUCHED ? "touched" : "parted from",
            entity_label(game->world, other));
  game_trace_enter(game, &script->base);
  hook_call(game, script,
            &(HookCall){hook, 1, {value_entity(other)}, .read_results = ignore_results});
  game_trace_leave(game);
}

void lua_script_space_event(Game *game, Entity self, LuaScript *first, const SpaceEvent *event) {
  if (event->kind != SPACE_ENTERED && event->kind != SPACE_LEFT) return;
  ScriptHook hook = event->kind == SPACE_ENTERED ? SCRIPT_HOOK_TOUCHED : SCRIPT_HOOK_UNTOUCHED;
  each_component (script, game->world, self)
    if (component_id_type(script->id) == TYPE_LUA_SCRIPT)
      tell(game, (LuaScript *)script, hook, event->other);
}

static void read_damage(lua_State *lua, int first, void *amount) {
  if (lua_isnil(lua, first)) return;
  if (lua_type(lua, first) != LUA_TNUMBER || isnan(lua_tonumber(lua, first)))
    invocation_fail(
        lua, "hooks.damaged must return a number (0 for no damage), or nothing, and not %s",
        lua_type(lua, first) == LUA_TNUMBER ? "nan" : library_push_string(lua, first, NULL));
  *(double *)amount = saturated(MAX(lua_tonumber(lua, first), 0));
}

bool lua_script_notify(Game *game, Entity self, LuaScript *script, const Notice *notice) {
  if (notice->kind != NOTICE_HURT || !hook_exists(game, script, SCRIPT_HOOK_DAMAGED)) return false;
  double *amount = notice->details, done = *amount;
  const Invocation *caller = game->interpreter->current; /* of Game.Do, say */
  Entity from = notice->entity.slot || !caller ? notice->entity : caller->entity;
  HookCall call = {SCRIPT_HOOK_DAMAGED,
                   2,
                   {value_number(*amount), from.slot ? value_entity(from) : NO_VALUE},
                   .read_results = read_damage,
                   .context = &done};
  if (!hook_call(game, script, &call)) return false;
  if (done != *amount)
    game_note(game, "hooks.damaged of %s turned %g damage into %g", game_chars(game, script->file),
              *amount, done);
  *amount = done;
  return true;
}
