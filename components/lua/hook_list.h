/* The keys of a script's table `hooks`: all that the engine asks of a script by name, beyond
 * `start`, `update` and `clicked`. Each has its constant, its key, its Lua type, and its type and
 * description for `diorama lua-types`. */
#pragma once

#define SCRIPT_HOOKS(X)                                                                            \
  X(MOVES, "moves", LUA_TFUNCTION, "fun(self: Self): Move[]",                                      \
    "The moves that may be made now. It only reads.")                                              \
  X(SECRETS, "secrets", LUA_TTABLE, "table<string, true|string>",                                  \
    "The keys of `self` that no seat sees, or only the team that is named.")                       \
  X(GUESS, "guess", LUA_TFUNCTION, "fun(self: Self, team: string)",                                \
    "Makes up the secrets that a team can't see, for a bot's simulations.")                        \
  X(TOUCHED, "touched", LUA_TFUNCTION, "fun(self: Self, other: Entity)",                           \
    "Its entity began to touch another.")                                                          \
  X(UNTOUCHED, "untouched", LUA_TFUNCTION, "fun(self: Self, other: Entity)",                       \
    "Its entity no longer touches another.")                                                       \
  X(DAMAGED, "damaged", LUA_TFUNCTION, "fun(self: Self, amount: number, from: Entity?): number?",  \
    "Returns the damage that is really done to its entity.")                                       \
  X(ACCEPTS, "accepts", LUA_TFUNCTION,                                                             \
    "fun(self: Self, card: Entity, team: string?): boolean, string?",                              \
    "On a PlayZone: false and a reason refuse the card. It only reads.")

#define SCRIPT_HOOK(constant, ...) SCRIPT_HOOK_##constant,
typedef enum { SCRIPT_HOOKS(SCRIPT_HOOK) SCRIPT_HOOK_COUNT } ScriptHook;
#undef SCRIPT_HOOK
