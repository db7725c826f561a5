/* Acts as clients write them. */
#include <stdio.h>

#include "base/number.h"
#include "base/spelling.h"
#include "engine/game/internal.h"
#include "engine/reflect/json_keys.h"

/* Which JSON key holds which part of an Act. */
typedef struct {
  const char *type;
  const char *name, *entity, *value;
  const char *others[4];
} Shape;

static const Shape shapes[] = {
    [ACT_PRESS] = {"press", .name = "action", .others = {"frames"}},
    [ACT_HOLD] = {"hold", .name = "action"},
    [ACT_RELEASE] = {"release", .name = "action"},
    [ACT_CLICK] = {"click", .entity = "entity", .others = {"position", "area"}},
    [ACT_POINT] = {"point", .entity = "entity", .others = {"position", "down", "area"}},
    [ACT_DRAG] = {"drag", .entity = "entity", .others = {"to", "position", "drop", "area"}},
    [ACT_WALK] = {"walk", .entity = "entity", .others = {"position"}},
    [ACT_CHOOSE] = {"choose", .value = "choice"},
    [ACT_MOVE] = {"move", .name = "action", .entity = "entity", .value = "with"},
    [ACT_DO] = {"do", .name = "action", .entity = "entity", .value = "with"},
    [ACT_SEND] = {"send", .name = "message", .entity = "from", .value = "data"},
};

const char *act_type_name(ActType type) { return shapes[type].type; }

static bool parse_type(const json_t *json, ActType *type, Error *error) {
  const char *name = json_string_value(json_object_get(json, "type"));
  Nearest nearest = {.wanted = name ? name : ""};
  for (*type = 0; *type < COUNT_OF(shapes); ++*type) {
    if (spelling_same(shapes[*type].type, nearest.wanted)) return true;
    nearest_offer(&nearest, shapes[*type].type);
  }
  if (name)
    error_fill(error, ERROR_INVALID_ARGUMENT, "There is no act of type \"%.40s\".", name);
  else
    error_fill(
        error, ERROR_INVALID_ARGUMENT,
        "An act is an object with a \"type\", as {\"type\": \"press\", \"action\": \"Fire\"}.");
  return nearest_explain(&nearest, error);
}

static bool check_keys(const json_t *json, const Shape *shape, Error *error) {
  const char *own[] = {shape->name,      shape->entity,    shape->value,    shape->others[0],
                       shape->others[1], shape->others[2], shape->others[3]};
  const char *keys[COUNT_OF(own) + 6] = {"type", "team", "at", "after", "offClock"};
  size_t count = 5;
  for (size_t i = 0; i < COUNT_OF(own); i++)
    if (own[i]) keys[count++] = own[i];
  char what[32];
  snprintf(what, sizeof what, "A %s act", shape->type);
  return keys_check(json, what, keys, error);
}

/* Leaves `value` as it is where the key is absent. */
static bool parse_key(Game *game, const json_t *json, const char *key, Field field, Value *value,
                      Error *error) {
  const json_t *member = key ? keys_get(json, key) : NULL;
  return !member || field_parse(game->texts, &field, member, value, error) ||
         error_within(error, "\"%s\": ", key);
}

static bool has_key(const json_t *json, const char *key) { return key && keys_get(json, key); }

/* With no `entity` to fill, it only checks that the key holds a name or an id. */
static bool parse_entity(Game *game, const json_t *json, const char *key, Entity *entity,
                         Error *error) {
  if (!has_key(json, key)) return true;
  const json_t *name = keys_get(json, key);
  if (!entity) return json_is_string(name) || lookup_check_id(name, error);
  *entity = lookup_entity_json(game->world, name, error);
  return entity->slot;
}

static bool parse_area(const json_t *json, Rect *area, Error *error) {
  const json_t *box = keys_get(json, "area");
  if (!box) return true;
  double parts[4] = {0};
  bool fits = json_array_size(box) == COUNT_OF(parts);
  for (size_t i = 0; fits && i < COUNT_OF(parts); i++) {
    /* On this grid sums are exact, so an act that is written and read again is the same. */
    parts[i] = round(json_number_value(json_array_get(box, i)) * 4096) / 4096;
    fits = json_is_number(json_array_get(box, i)) && fabs(parts[i]) <= 1e12;
  }
  *area = (Rect){{parts[0], parts[1]}, {parts[0] + parts[2], parts[1] + parts[3]}};
  return (fits && rect_has_area(*area)) ||
         error_set(error, ERROR_INVALID_ARGUMENT,
                   "\"area\" is [x, y, width, height], as a screenshot's reply has it.");
}

/* "5" from a client that sends every value as a string is the number. */
static Value untyped_value(Game *game, const json_t *json) {
  double number;
  if (json_is_string(json) &&
      number_parse(json_string_value(json), json_string_length(json), &number))
    return value_number(number);
  return value_from_json(game->texts, json);
}

static bool parse_keys(Game *game, const json_t *json, bool looks_up, Act *act, Error *error) {
  const Shape *shape = &shapes[act->type];
  const Field text = {.kind = KIND_TEXT}, count = {.kind = KIND_INTEGER, .has_min = true, .min = 1};
  Value team = NO_VALUE, name = NO_VALUE, position = NO_VALUE, frames = NO_VALUE;
  Value drop = value_boolean(true), off_clock = value_boolean(false), down = NO_VALUE;
  if (!parse_key(game, json, "team", text, &team, error) ||
      !parse_key(game, json, shape->name, text, &name, error) ||
      !parse_key(game, json, "position", (Field){.kind = KIND_VECTOR}, &position, error) ||
      !parse_key(game, json, "frames", count, &frames, error) ||
      !parse_key(game, json, "drop", (Field){.kind = KIND_BOOLEAN}, &drop, error) ||
      !parse_key(game, json, "down", (Field){.kind = KIND_BOOLEAN}, &down, error) ||
      !parse_key(game, json, "offClock", (Field){.kind = KIND_BOOLEAN}, &off_clock, error) ||
      !parse_area(json, &act->area, error) ||
      !parse_entity(game, json, shape->entity, looks_up ? &act->entity : NULL, error) ||
      !parse_entity(game, json, "to", looks_up ? &act->to : NULL, error))
    return false;
  act->team = team.kind ? team.text : 0;
  act->name = name.kind ? name.text : 0;
  act->has_position = position.kind;
  act->position = position.kind ? position.vector : vec2(0, 0);
  act->frames = frames.kind ? (int32_t)frames.number : 0;
  act->keeps_hold = !drop.boolean;
  if (down.kind) act->button = down.boolean ? POINT_DOWN : POINT_UP;
  act->is_off_clock = off_clock.boolean;
  const json_t *value = shape->value ? keys_get(json, shape->value) : NULL;
  act->value =
      act->type == ACT_SEND ? untyped_value(game, value) : value_from_json(game->texts, value);
  return true;
}

static bool needs(const Act *act, bool is_there, const char *what, Error *error) {
  return is_there || error_set(error, ERROR_INVALID_ARGUMENT, "A %s act needs %s.",
                               act_type_name(act->type), what);
}

bool act_check_team(const Game *game, Text team, Error *error) {
  const World *world = game->world;
  if (!team || text_same(game->texts, team, TEXT_PLAYER) ||
      text_index_in(game->texts, game->state.winners, team) >= 0 ||
      text_same(game->texts, team, game->viewer))
    return true;
  Nearest nearest = {.wanted = game_chars(game, team)};
  each_type (index, world->state.pools) {
    const ComponentType *type = engine_type(game->engine, index);
    array_each (property, &type->properties) {
      if (property->names != NAMES_TEAM) continue;
      each_active (component, world, TYPES(type->index)) {
        const Names *names = (const void *)((const char *)component + property->offset);
        TextSpan teams = property->kind == KIND_NAMES ? text_items(game->texts, names->items)
                                                      : (TextSpan){&names->text, 1};
        array_each (other, &teams) {
          if (text_same(game->texts, *other, team)) return true;
          if (*other) nearest_offer(&nearest, game_chars(game, *other));
        }
      }
    }
  }
  if (declared_moves_have_team(game, team, &nearest)) return true;
  error_fill(error, ERROR_NOT_FOUND, "There is no team \"%.100s\" in this game.", nearest.wanted);
  if (!nearest.count)
    error_append(error, " It has no teams yet: a %s names them.",
                 game->engine->registry->words->names_teams);
  return nearest_explain(&nearest, error);
}

static bool check_meaning(Game *game, const json_t *json, Act *act, Error *error) {
  bool has_entity = has_key(json, shapes[act->type].entity);
  switch (act->type) {
  case ACT_PRESS:
  case ACT_HOLD:
  case ACT_RELEASE:
    if (!needs(act, act->name, "an \"action\"", error)) return false;
    act->name = input_find(game->texts, game->content, game_chars(game, act->name), error);
    return act->name;
  case ACT_CLICK:
  case ACT_POINT:
  case ACT_WALK:
    if (act->button && !has_entity) return true; /* it may stay where it is */
    return needs(act, has_entity != act->has_position, "either \"entity\" or \"position\"", error);
  case ACT_DRAG:
    return needs(act, has_entity, "an \"entity\"", error) &&
           needs(act, has_key(json, "to") != act->has_position, "either \"to\" or \"position\"",
                 error);
  case ACT_CHOOSE:
    return needs(act, act->value.kind == VALUE_TEXT || act->value.kind == VALUE_NUMBER,
                 "a \"choice\": its text, or its number from 1", error);
  case ACT_MOVE:
  case ACT_DO: return needs(act, has_entity && act->name, "an \"entity\" and an \"action\"", error);
  case ACT_SEND: return needs(act, act->name, "a \"message\"", error);
  }
  return false;
}

static bool parse(Game *game, const json_t *json, bool looks_up, Act *act, Error *error) {
  *act = (Act){0};
  return parse_type(json, &act->type, error) && check_keys(json, &shapes[act->type], error) &&
         parse_keys(game, json, looks_up, act, error);
}

bool act_parse_form(Game *game, const json_t *json, Act *act, Error *error) {
  return parse(game, json, false, act, error) && check_meaning(game, json, act, error);
}

bool act_parse(Game *game, const json_t *json, Act *act, Error *error) {
  return parse(game, json, true, act, error) &&
         (team_is_taken_over(game, act->team) || act_check_team(game, act->team, error)) &&
         check_meaning(game, json, act, error) &&
         ((act->type != ACT_DO && act->type != ACT_MOVE) ||
          action_check(game->world, act->entity, game_chars(game, act->name), act->value, error));
}

static void write_entity(JsonWriter *writer, const char *key, Entity entity) {
  char id[sizeof "#4294967295"];
  snprintf(id, sizeof id, "#%u", entity.id);
  if (entity.slot) write_string(writer, key, id);
}

static void write_area(JsonWriter *writer, Rect area) {
  double parts[] = {area.min.x, area.min.y, rect_size(area).x, rect_size(area).y};
  write_array(writer, "area");
  for (size_t i = 0; i < COUNT_OF(parts); i++) write_number(writer, NULL, parts[i]);
  write_array_end(writer);
}

void act_write_keys(JsonWriter *writer, const Game *game, const Act *act) {
  const Shape *shape = &shapes[act->type];
  write_string(writer, "type", shape->type);
  if (shape->entity) write_entity(writer, shape->entity, act->entity);
  if (shape->name) write_string(writer, shape->name, game_chars(game, act->name));
  write_entity(writer, "to", act->to);
  if (act->has_position) value_write(writer, "position", game->world, value_vector(act->position));
  if (rect_has_area(act->area)) write_area(writer, act->area);
  if (act->keeps_hold) write_boolean(writer, "drop", false);
  if (act->button) write_boolean(writer, "down", act->button == POINT_DOWN);
  if (act->frames > 1) write_number(writer, "frames", act->frames);
  if (shape->value && act->value.kind) value_write(writer, shape->value, game->world, act->value);
  if (act->is_off_clock) write_boolean(writer, "offClock", true);
  if (act->team) write_string(writer, "team", game_chars(game, act->team));
}
