/* The kinds of thing that a text property can refer to: an entity, a message, a prefab and so on.
 * Checks, renames and lists of choices all work from a property's kind. */
#pragma once

#define NAME_KINDS(X)                                                                              \
  X(ENTITY, "entity")                                                                              \
  X(TEAM, "team")                                                                                  \
  X(ENTITY_OR_TEAM, "entityOrTeam")                                                                \
  X(MESSAGE, "message")                                                                            \
  X(CARD_KIND, "kind")                                                                             \
  X(ACTION, "action")                                                                              \
  X(ACTION_OR_PROPERTY, "actionOrProperty")                                                        \
  X(OUTPUT, "output")                                                                              \
  X(INPUT, "input")                                                                                \
  X(KEY, "key")                                                                                    \
  X(FLAG, "flag")                                                                                  \
  X(SCENE, "scene")                                                                                \
  X(PREFAB, "prefab")                                                                              \
  X(TABLE, "table")                                                                                \
  X(COLUMN, "column")                                                                              \
  X(ROW, "row")                                                                                    \
  X(SCRIPT, "script")                                                                              \
  X(LUA, "lua")                                                                                    \
  X(IMAGE, "image")                                                                                \
  X(SOUND, "sound")                                                                                \
  X(FONT, "font")                                                                                  \
  X(VARIABLE, "variable")

#define NAME_KIND(constant, word) NAMES_##constant,
typedef enum { NAMES_NOTHING, NAME_KINDS(NAME_KIND) } NameKind;
#undef NAME_KIND

/* Whether it names a file in Assets/. */
#define NAME_IS_MEDIA(kind) ((kind) == NAMES_IMAGE || (kind) == NAMES_SOUND || (kind) == NAMES_FONT)
