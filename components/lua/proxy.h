/* What the files behind self.h share: the state of a proxy, and the log of a call's writes. */
#pragma once

#include "components/lua/self.h"
#include "engine/reflect/data_field.h"

/* Stands for a value that has to be fetched from the proxy's contents. */
#define PACKED_IN_LUA ((Packed)(TAG_COUNT - 1) << TAG_SHIFT)

/* A key of the tree that was assigned to, or under which something was. */
typedef struct {
  Packed *slot;
  Packed key, value;
  Share old;        /* set as the call is committed */
  uint32_t next;    /* of the same table, as an index + 1 */
  uint32_t address; /* its key in `by_address`, if it is there */
} Write;

/* Of the call at one depth. */
typedef struct {
  Array(Write) writes;
  Map by_address; /* for large tables: from where a slot is in the heap to its write's index + 1 */
  int self;       /* by reference in the registry: a `self` that is not kept, */
  int proxies;    /* a list of all that were made for it, */
  int dissolved;  /* and a Self whose table is an ordinary one by now */
} WriteLog;

typedef struct Proxy Proxy;

/* A userdata, with these user values. ADDED is the set of keys that were assigned to, and that the
 * tree lacks. PARENT keeps that alive. */
enum { PROXY_CONTENTS = 1, PROXY_ADDED, PROXY_PARENT };

struct Proxy {
  Self *self;
  Packed table;
  Proxy *parent;
  Packed key; /* in the parent */
  int depth;
  bool is_complete; /* its contents lack no key, and so send nothing on to it */
  bool has_missed;  /* it was asked for a key that its table lacks */

  /* These count only in the call of that serial number. */
  uint64_t written_in;
  struct {
    uint32_t first_write; /* as an index + 1 */
    uint32_t array_size;  /* see `border_of` */
    uint32_t count;       /* of its keys after the call */
    bool is_list;         /* after the call */
    bool has_added, has_removed, is_applied;
  } call;
};

/* The proxy of a tree's root. */
struct Self {
  Proxy root;
  Tree tree;
  WriteLog *log;
  uint64_t serial;       /* of the call */
  uint64_t hash, layout; /* of the tree that it was last used for */
  const Module *module;
  uint32_t entity;
  int reference; /* in the registry, of the table that Lua sees, if it is kept */
  bool is_kept, is_dissolved;
};

/* A table that was put in a slot, and may be in another too. */
typedef struct {
  Packed table, key;
} Placing;

struct Selves {
  Array(Self *) kept; /* by the Script's row */
  WriteLog logs[MAX_NESTING + 1];
  uint64_t serial;
  int metatable; /* of every Proxy, by reference in the registry */

  /* Scratch for a commit. */
  Array(Packed) displaced;
  Array(Placing) placings;
};

/* NULL where the value is no proxy. */
Proxy *proxy_at(lua_State *lua, int index);

/* Pushes a user value of the Proxy behind the table at `index`. */
void proxy_push_part(lua_State *lua, int index, int part);

/* Takes the key on top of the stack out of the contents of the proxy at `index`, to be loaded anew
 * when it is next read. */
void proxy_unload_key(lua_State *lua, int index);

/* Pushes the table for a new Self, which has its `entity` and nothing else yet. */
Self *proxy_push_root(lua_State *lua, const Self *initial);

static inline bool proxy_is_written(const Proxy *proxy) {
  return proxy->written_in == proxy->self->serial;
}

static inline Write *write_numbered(const Proxy *proxy, uint32_t number) {
  return number ? &proxy->self->log->writes.items[number - 1] : NULL;
}

#define each_write(write, proxy)                                                                   \
  for (Write *write = write_numbered(proxy, (proxy)->call.first_write); (write);                   \
       (write) = write_numbered(proxy, (write)->next))

void packed_push(lua_State *lua, const Heap *heap, Packed packed); /* anything but a table */

/* While one of these is open, what Lua allocates is not charged to the call. */
typedef struct {
  int64_t bytes;
  size_t longest;
} Uncharged;

static inline Uncharged uncharged_begin(lua_State *lua) {
  Invocation *invocation = invocation_of(lua);
  Uncharged before = {invocation->bytes, invocation->longest};
  invocation->bytes = INT64_MAX;
  return before;
}

static inline void uncharged_end(lua_State *lua, Uncharged before) {
  invocation_of(lua)->bytes = before.bytes;
  invocation_of(lua)->longest = before.longest;
}

/* Whether the call may have set that key. */
bool proxy_has_written(const Proxy *proxy, const Datum *key);

/* Makes the tree hold the table at that index: the proxy `root`, or else an ordinary table. `self`
 * may be NULL. False, with nothing changed, where it may not be plain data within the limits. */
bool commit_apply(lua_State *lua, int index, Tree tree, const Self *self, Proxy *root);
