/* A Module is a Lua file, compiled, run once and made read-only. A game's Scripts share it. */
#pragma once

#include "components/lua/hook_list.h"
#include "components/lua/interpreter.h"

/* A function of the script. Zero is none. */
typedef struct {
  int function; /* by reference in the registry, as are the other Lua values here */
  int line, last_line;
  const char *label; /* "on.EnemyTurn" */
} Callback;

typedef struct {
  int function, upvalue; /* a function that captures it, and its upvalue index */
  int value;
  const Asset *file; /* that declares it */
} Local;

/* The script's own file, or one that it requires. */
typedef struct {
  const Asset *asset;
  int result; /* what it returned; 0 while it runs */
} ModuleFile;

/* What looks like a hook, and is none. */
typedef struct {
  int line;
  const char *sentence;
} UnusedHook;

/* A key of `self` that seats don't see. */
typedef struct {
  const char *key;
  Text team; /* the one that does, if any */
} Secret;

/* A function that the file made as it loaded. */
typedef struct {
  const void *address;
  const char *label;
  int line, reference;
} OwnFunction;

struct Module {
  const Asset *asset; /* NULL where the file is missing or can't be read */
  Error *problem;     /* why it did not load. Then nothing else counts */
  Arena arena;
  const Content *content;
  Array(ModuleFile) files; /* its own first */

  int defaults;       /* its `values` */
  int table;          /* that the file returned */
  int methods;        /* its functions, */
  int self_metatable; /* which `self` has through this */
  Callback start, update, clicked;
  Callback hooks[SCRIPT_HOOK_COUNT]; /* that of `secrets` refers to a table */
  Array(Secret) secrets;
  Array(Text) action_names;
  Array(UnusedHook) unused_hooks;
  Array(Action) actions;
  Array(Callback) action_callbacks, handlers;
  Map handlers_by_message; /* from a case-folded name to its index + 1 */
  Array(Text) inputs;
  Array(Text) prints; /* what its top level printed; repeated as each script starts */
  Array(Local) locals;
  Array(OwnFunction) functions; /* only in a game whose coverage is measured */
  size_t longest;               /* of the strings that loading it made, and that it may have kept */

  Callback called; /* the latest, whose line goes to errors that have none */
};

/* Never NULL. The first call loads the file, which changes nothing in the game. */
Module *module_of(const Game *game, Text file);
void module_destroy(Module *module);

/* Pushes the function for some source, with the frozen globals. Fails on a syntax error. */
void module_compile(lua_State *lua, const char *source, size_t length, const char *name);

/* Takes a function, or a table that is kept like one, off the stack. */
Callback module_take_callback(lua_State *lua, const char *label);

/* Puts the file and the line of `called` before an error that does not name the file. */
void module_locate_error(const Module *module, Error *error);

/* Whether its own file, or one that it requires, has the name between quotes. */
bool module_quotes(const Module *module, const char *name);

void module_print(const Module *module, Game *game, Entity entity, Text line);

/* The `run` of each of a module's actions. */
void lua_script_run_action(Game *game, Component *component, const Action *action, Value with);
