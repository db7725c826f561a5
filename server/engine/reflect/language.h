/* The interface to the scripting language. components/lua implements it. */
#pragma once

#include "base/random.h"
#include "engine/reflect/schema.h"

struct Asset;

/* A function of a script that the engine calls. */
typedef struct {
  const char *label;   /* "on.EnemyTurn" */
  const char *message; /* that it handles, or NULL */
  int line, last_line;
} ScriptFunction;

typedef struct {
  const struct Asset *file;
  bool is_stopped;
  Array(ScriptFunction) functions; /* the caller frees it */
} ScriptOutline;

/* One question to a bot's script. */
typedef struct {
  const char *file;
  const char *moves; /* a JSON array of acts */
  Text team;
  Random random; /* in place of the game's generator */
  Buffer act;    /* takes its answer as JSON, and stays empty for none */
} BotQuestion;

typedef void FunctionVisit(void *context, const char *label, int line);

struct Language {
  /* Compiles a script and runs its top level. Its actions last as long as the game. */
  bool (*load)(Game *game, const char *file, Actions *actions, Error *error);

  /* Evaluates a READ_LUA, and changes nothing. An expression that fails on what the World holds
   * now, and so might work at another time or on another entity, is a `not_found`. */
  bool (*evaluate)(World *world, const Reading *reading, Value *value, Error *error);

  void (*destroy)(Interpreter *interpreter);

  /* Reports the likely mistakes in a script that loads. */
  void (*lint)(const Game *game, const struct Asset *script, Checker *checker);

  /* False for a component that is no script, or has no file. */
  bool (*outline)(const Game *game, const Component *component, ScriptOutline *outline);

  /* Asks a script's `choose`, which only reads. With no `moves`, it checks that there is one. */
  bool (*choose)(Game *game, BotQuestion *question, Error *error);

  /* Visits the functions that a script makes as it loads, under the labels that `Reached` has. */
  void (*visit_functions)(Game *game, const char *file, FunctionVisit *visit, void *context);
};
