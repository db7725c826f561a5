/* The interface to the scripting language. components/lua implements it. */
#pragma once

#include "engine/reflect/schema.h"

struct Asset;

struct Language {
  /* Compiles a script and runs its top level. Its actions last as long as the game. */
  bool (*load)(Game *game, const char *file, Actions *actions, Error *error);

  /* Evaluates a READ_LUA, and changes nothing. An expression that fails on what the World holds
   * now, and so might work at another time or on another entity, is a `not_found`. */
  bool (*evaluate)(World *world, const Reading *reading, Value *value, Error *error);

  void (*destroy)(Interpreter *interpreter);

  /* Reports the likely mistakes in a script that loads. */
  void (*lint)(const Game *game, const struct Asset *script, Checker *checker);
};
