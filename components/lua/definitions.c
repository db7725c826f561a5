#include "components/lua/definitions.h"

#include <ctype.h>

#include "components/lua/hook_list.h"
#include "components/lua/library.h"

#define HOOK_FIELD(constant, key, lua_type, type, description)                                     \
  "---@field " key "? " type " # " description "\n"

static const char HOOKS[] = "\n---@class Hooks\n" SCRIPT_HOOKS(HOOK_FIELD);

static const char PRELUDE[] =
    "---@meta\n"
    "-- Made by `diorama lua-types`.\n\n"
    "---@class Vector\n"
    "---@field x number\n"
    "---@field y number\n\n"
    "---A position in the world, or an entity or its name, which is then left out of the search.\n"
    "---@alias Place Vector|number[]|Entity|string\n\n"
    "---A name or a component type as for FindAll, or a table: a team's units, or its members of "
    "that name.\n"
    "---@alias What string|{team?: string, name?: string}\n\n"
    "---@class Hit\n"
    "---@field entity Entity\n"
    "---@field position Vector\n"
    "---@field normal Vector Points out of what was hit.\n"
    "---@field distance number\n"
    "---@field column integer? Of a tile.\n"
    "---@field row integer? Of a tile.\n\n"
    "---@class Pointer\n"
    "---@field position Vector\n"
    "---@field down boolean\n"
    "---@field pressed boolean\n"
    "---@field released boolean\n\n"
    "---A script's state: its entity, and the Script's `values`.\n"
    "---@class Self\n"
    "---@field entity Entity\n"
    "---@field [string] any\n\n"
    "---What a script's file returns.\n"
    "---@class Behaviour\n"
    "---@field values? table The defaults of `self`.\n"
    "---@field inputs? string[] The input actions that it reads, for game_moves and bots.\n"
    "---@field start? fun(self: Self)\n"
    "---@field update? fun(self: Self, dt: number)\n"
    "---@field clicked? fun(self: Self, team: string?)\n"
    "---@field hooks? Hooks\n"
    "---@field actions? table<string, fun(self: Self, with: any, team: string?)>\n"
    "---@field on? table<string, fun(self: Self, data: any, sender: Entity?)>\n\n"
    "---An entry of `hooks.moves`.\n"
    "---@class Move\n"
    "---@field action string One of the script's `actions`.\n"
    "---@field with? any Plain data for the action.\n"
    "---@field team? string With none, its entity's.\n"
    "---@field click? Entity|string A click on this makes the move.\n"
    "---@field drag? Entity|string Dragging this to `to` makes the move.\n"
    "---@field to? Entity|string\n"
    "---@field press? string An input action that makes the move.\n"
    "---@field label? string The words on its button, where it has no gesture.\n\n"
    "---@class Entity\n"
    "---@field id integer\n"
    "---@field exists boolean False once it is gone.\n"
    "---@field parent Entity?\n"
    "---@field children Entity[]\n"
    "---@field childCount integer\n"
    "---@field worldPosition Vector\n"
    "---@field team string\n";

static void write_type(Buffer *out, const Field *field) {
  static const char *const types[KIND_RECORD + 1] = {
      [KIND_BOOLEAN] = "boolean", [KIND_INTEGER] = "integer", [KIND_NUMBER] = "number",
      [KIND_VECTOR] = "Vector",   [KIND_COLOR] = "string",    [KIND_TEXT] = "string",
      [KIND_LINK] = "string",     [KIND_NAMES] = "string",    [KIND_LINES] = "string[]",
      [KIND_POINTS] = "Vector[]", [KIND_DATA] = "table",      [KIND_ENTITY] = "Entity?"};
  for (const char *const *value = field->values; value && *value; value++)
    buffer_format(out, "%s\"%s\"", value > field->values ? "|" : "", *value);
  if (!field->values) buffer_add_string(out, types[field->kind] ? types[field->kind] : "any");
}

static void write_field(Buffer *out, const char *key, const Field *field) {
  buffer_format(out, "---@field %s ", key);
  if (field->by) buffer_format(out, "fun(self, %s: string): ", name_kind_name(field->by));
  write_type(out, field);
  buffer_format(out, " # %s\n", field->description ? field->description : "");
}

/* An output that an action hides is read with a small first letter. */
static void write_output(Buffer *out, const ComponentType *type, const Field *output) {
  char *key = memory_copy_string(output->key);
  if (type_find_action(type, key)) *key = (char)tolower((unsigned char)*key);
  if (type_find_readable(type, key) == output) write_field(out, key, output);
  free(key);
}

static void write_component(Buffer *out, const ComponentType *type) {
  buffer_format(out, "\n---%s\n---@class %s\n", type->summary, type->name);
  array_each (property, &type->properties) write_field(out, property->key, property);
  array_each (field, &type->live) write_field(out, field->key, field);
  array_each (output, &type->outputs) write_output(out, type, output);
  array_each (action, &type->actions) {
    buffer_format(out, "---@field %s fun(self", action->name);
    if (action->takes.kind) {
      buffer_format(out, ", %s?: ", action->takes.key);
      write_type(out, &action->takes);
    }
    buffer_format(out, "): boolean # %s\n", action->description);
  }
  if (type->hooks.own_actions)
    buffer_add_string(out,
                      "---@field [string] fun(self, with?: any): boolean # Its own actions.\n");
}

void definitions_write(Buffer *out, const Registry *registry) {
  buffer_add_string(out, PRELUDE);
  for (size_t i = 0; i < ENTITY_KEY_COUNT; i++)
    write_field(out, entity_fields[i].key, &entity_fields[i]);
  for (size_t i = 0; i < registry->type_count; i++)
    if (type_is_public(registry->types[i]))
      buffer_format(out, "---@field %s %s?\n", registry->types[i]->name, registry->types[i]->name);
  for (size_t i = 0; i < registry->type_count; i++)
    if (type_is_public(registry->types[i])) write_component(out, registry->types[i]);
  buffer_add_string(out, HOOKS);
  buffer_add_string(out, "\n---@class Game\n");
  array_each (function, &game_functions)
    buffer_format(out, "---@field %s fun(%s)%s%s # %s\n", function->name, function->parameters,
                  function->results ? ": " : "", function->results ? function->results : "",
                  function->description);
  buffer_add_string(out, "Game = {}\n");
}
