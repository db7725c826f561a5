/* Settings for the player and its libraries. Every file of it is compiled with this first. */
#pragma once

#define FOR_MAKERS(value) 0 /* see engine/reflect/schema.h */
#define XXH_INLINE_ALL
#define HAVE_CONFIG_H 1 /* for Jansson */
#define LUA_COMPAT_5_3  /* as Lua's own makefile, and so the server's library, has it */

/* WebAssembly has no longjmp, so Lua's errors are JavaScript exceptions: web/player/engine.js.
 * Lua's one use of LUAI_TRY is the call `f(L, ud)`. */
#define PAGE_IMPORT(name) __attribute__((import_module("page"), import_name(name)))
struct lua_State;
PAGE_IMPORT("try")
void page_try(void (*function)(struct lua_State *, void *), struct lua_State *lua, void *data);
PAGE_IMPORT("throw") _Noreturn void page_throw(void);

#define LUAI_TRY(lua, jump, call) page_try(f, lua, ud)
#define LUAI_THROW(lua, jump) page_throw()
#define luai_jmpbuf int

/* There is no clock and no signal. No game sees the seeds that Lua would take from the clock. */
#define luai_makeseed(lua) 0
#define l_randomizePivot() 0
#define l_signalT int
#define lua_getlocaledecpoint() '.'
