/* The Lua state of one game, and calls into it within a budget.
 *
 * The state is a cache. Between calls it holds only compiled scripts, which nothing can change, and
 * copies of what the World holds (self.h), so a game that is rewound, forked or played in another
 * process needs none of it.
 *
 * Lua raises errors by longjmp. So a function that takes a `lua_State` may not return: it holds no
 * memory of its own (the Interpreter lends it some), and the engine reaches it only through
 * `interpreter_run`, which catches everything. */
#pragma once

#include <assert.h>
#include <lauxlib.h>
#include <lua.h>

#include "components/lua/spares.h"
#include "engine/reflect/language.h"
#include "generated/components.h"

enum {
  CALL_STEPS = 10000000,
  EXPRESSION_STEPS = 1000000,
  CALL_BYTES = 32 << 20,
  MAX_NESTING = 8,    /* of calls, as scripts do each other's actions */
  MAX_VALUES = 1000,  /* passed or returned at once, since one instruction copies them all */
  BYTES_A_STEP = 16,  /* for functions whose work grows with a string */
  EFFECT_STEPS = 100, /* for what makes an event or an entity */
};

typedef struct Module Module;
typedef struct Invocation Invocation;
typedef struct Self Self;
typedef struct Selves Selves;
typedef struct Watch Watch;

/* One call into Lua: a script's callback, the load of a file, or an expression. */
struct Invocation {
  World *world;      /* NULL while a file loads, which must not depend on the game */
  Entity entity;     /* on whose behalf it runs, if any */
  LuaScript *script; /* NULL for a load or an expression, which change nothing */
  Module *module;
  void *argument; /* for its body */
  int64_t steps;  /* that it has left */
  Error *error;
  bool is_throttled;  /* its limit was cut, as its file used most of the frame's budget */
  int64_t surcharge;  /* added to the steps that it used, when the frame is charged */
  bool only_reads;    /* it has a script, yet may not change the game, and `self` is not kept */
  bool may_refuse;    /* it carries out an act, and nothing has changed the game since that began */
  bool is_refusal;    /* it was halted by Game.Refuse, whose reason is its `error` */
  bool has_used_game; /* it has read more than the World */
  Watch *watch;       /* NULL unless a value in its `self` is being explained */
  Random *random;     /* a bot's own generator; NULL for any other */

  /* Kept by `interpreter_run`. */
  Invocation *outer;
  int depth;
  int64_t bytes;  /* that it has left */
  size_t longest; /* of the strings that it has made */
  bool is_halted; /* `error` is filled, and the script may not catch it */

  /* Kept by self.c. */
  int self;    /* by reference in the registry; 0 where it has none, or shares an outer call's */
  Self *proxy; /* NULL where `self` began as an ordinary table */
  bool may_escape; /* an outer call's `self` was within its reach */
};

/* A metatable of the handles that are used most, found without a look-up by name. */
typedef struct {
  int reference;
  const void *address;
} HandleKind;

struct Interpreter {
  Texts *texts;
  lua_State *main;                     /* runs nothing, so its stack is always free */
  lua_State *threads[MAX_NESTING + 1]; /* by depth; the last is for loading a file */
  Invocation *current;
  Spares spares;
  size_t bytes_held;
  size_t bytes_live; /* after the last full collection */

  Array(Module *) modules;
  Map modules_by_file;
  int globals, handles, expressions, builtins; /* tables, by reference in the registry */
  Selves *selves;
  HandleKind entity_handle, component_handle, vector_handle;

  /* Scratch memory for functions that may not return. */
  Buffer text;
  json_t *json;
};

/* Returns `*kept`, which it creates on first use. */
Interpreter *interpreter_in(Interpreter **kept, Texts *texts);
void interpreter_destroy(Interpreter *interpreter);

/* Runs `body`. Where it fails, the error begins with the file and the line. */
bool interpreter_run(Interpreter *interpreter, Invocation *invocation, lua_CFunction body);

/* The innermost function of a script that is running on `lua`, from that level outwards. */
bool interpreter_find_frame(lua_State *lua, int level, lua_Debug *frame);

/* The call under way that holds this component's `self`. NULL if it is no running Script. */
const Invocation *interpreter_running(const Interpreter *interpreter, const Component *script);

static inline Interpreter *interpreter_of(lua_State *lua) {
  return *(Interpreter **)lua_getextraspace(lua);
}

static inline Invocation *invocation_of(lua_State *lua) { return interpreter_of(lua)->current; }

static inline void interpreter_push(lua_State *lua, int reference) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
}

/* Charges the current call for work that is done in C, and halts it when its steps run out. */
void invocation_spend(lua_State *lua, uint64_t steps);

/* Interns a text that a script made, at a cost to the frame's budget. */
Text invocation_intern(lua_State *lua, const char *chars, size_t length);

/* Halts a script for which the game has no room to grow by this much. */
void invocation_grow(lua_State *lua, size_t bytes);

/* Raises an error that no script can catch. */
_Noreturn void invocation_halt(lua_State *lua, ErrorCode code, const char *format, ...)
    PRINTF_LIKE(3);

/* Raises an error if the call is halted. Code that catches errors calls this afterwards. */
void invocation_check(lua_State *lua);

/* Raises an ordinary error. */
_Noreturn void invocation_fail(lua_State *lua, const char *format, ...) PRINTF_LIKE(2);

/* These raise an error where the invocation may not read the scene, read the game or change it. */
World *invocation_world(lua_State *lua);
Game *invocation_game(lua_State *lua);
Game *invocation_game_to_change(lua_State *lua);
