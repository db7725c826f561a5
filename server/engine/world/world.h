/* A World is a tree of entities and their components. A scene being edited is a World that is never
 * stepped; a running scene is a World that belongs to a Game. Apart from the pointers at its
 * top it is plain data, so a snapshot is a few copies.
 *
 * entity.h and component.h change it; lookup.h finds things in it by name. */
#pragma once

#include "engine/reflect/caches.h"
#include "engine/reflect/data.h"
#include "engine/reflect/engine.h"
#include "engine/reflect/heap.h"
#include "engine/reflect/language.h"
#include "engine/world/pool.h"
#include "engine/world/reads.h"
#include "engine/world/trace.h"

enum { MAX_ENTITIES = 2000000, MAX_DEPTH = 100, MAX_ID = INT32_MAX };

typedef enum { FACING_NORTH, FACING_EAST, FACING_SOUTH, FACING_WEST } Facing;

/* The part of an entity that movement touches, kept apart so that a crowd's is dense. */
typedef struct {
  Vec2 position;     /* relative to its parent */
  Vec2 moved_from;   /* where its latest move began */
  uint32_t moved_at; /* the World's frame of that move; 0 for none */
  uint8_t facing;
  bool is_nested; /* its parent is not the root */
} Placement;

/* The rest of an entity. Other entities are given by slot. */
typedef struct {
  uint32_t id;
  Text name;
  uint32_t parent, first_child, last_child, previous, next, child_count;
  uint32_t previous_same_name, next_same_name;
  uint64_t rank; /* grows from each sibling to the next */
  TypeSet types;
  ComponentId first_component, last_component;
  double rotation;
  Vec2 scale;
  bool is_alive, active, visible;
  bool active_in_tree; /* it and all above it are active */
  bool is_destroying;  /* it is destroyed at the end of this frame */

  /* What a scene file needs in order to be written back. A game ignores these. */
  uint8_t set;     /* a bit for each EntityKey that was given a value */
  Text prefab;     /* on the top entity of a copy */
  uint32_t origin; /* in a copy, the id of the prefab's entity that this one stands for */
  Text unknown;    /* a JSON object of the keys that its file had and this program lacks */
} Node;

typedef struct {
  Text name;
  Text steps; /* compact JSON */
} SceneScript;

/* An action that waits for the start of the next frame. */
typedef struct {
  Entity entity;
  ComponentId component;
  uint32_t action;
  Value with;
  Cause cause;
} DeferredAction;

/* An entity to destroy at the end of the frame. */
typedef struct {
  Entity entity;
  Cause cause;
} PendingDestroy;

/* What a scene has besides entities and scripts. */
typedef struct {
  Text name;
  Text on_load, on_tick;
  Text unknown; /* as in a Node */
  uint32_t next_id;
} Scene;

/* How a World came to be played as a minigame. Zero for the scene at the bottom. */
typedef struct {
  Entity by; /* in the World below */
  Text won_message, lost_message;
  double fade;
  bool pauses_below;
} MinigameLaunch;

struct World {
  const Engine *engine;
  Texts *texts;
  Game *game;               /* NULL in a document */
  Interpreter *interpreter; /* a document's cache for `lua` conditions; a game has its own */
  void (*picture_set)(Game *game, Entity entity, Text name); /* for the game to look for the file */
  Reads *reads;           /* its game's; NULL unless that is being searched */
  bool is_being_measured; /* for a picture, on which the places of pinned entities then wait */

  Scene scene;
  Array(SceneScript) scripts;
  MinigameLaunch opening;
  struct {
    uint32_t entities; /* without the root */
    uint32_t first_free_slot;
    uint32_t frame; /* from 1 at its start; it stands still while another World pauses it */
    /* Grows whenever an entity or component is made, removed, renamed, moved in the tree, put on a
     * team or switched on or off, so that what was worked out from those can be kept until then. */
    uint32_t tree_version;
    uint32_t branch_version;   /* the same, where that entity had children */
    uint32_t scripts_version;  /* grows whenever `scripts` changes */
    uint32_t first_spawned_id; /* entities below it came with the scene, */
    size_t scene_size;         /* and took this many bytes; see budget.h */
    Cause last_removal;        /* what destroyed the entity that went last */
    TypeSet pools;             /* that were ever used */
    TypeSet awake;             /* that may have an awake component */
    TypeSet fresh;             /* that have one which started in this frame */
    bool needs_refresh;        /* something has changed since `game_refresh_caches` */
    bool is_forgotten;         /* it will not be remembered when the game leaves it */
  } state;

  Array(Node) nodes; /* by slot. These two move as entities are made: keep no pointer into them */
  Array(Placement) placements;
  Map slot_by_id, slot_by_name;
  Heap heap;

  Array(ComponentId) unstarted;
  Array(PendingDestroy) to_destroy;
  Array(DeferredAction) deferred_actions;
  Array(List) listeners; /* each a list of ComponentId */
  Map listeners_by_message;

  Pool pools[]; /* by type */
};

/* An empty World that belongs to no game. */
World *world_create(const Engine *engine);
void world_destroy(World *world);

/* The scene itself: the parent of the top-level entities. Its id is 0. */
#define WORLD_ROOT ((Entity){.slot = 1})

/* Asserts all of its invariants, and those of its components. Builds with assertions do so after
 * each edit and each frame. A game's World must be the one that is being stepped. */
#ifdef NDEBUG
#define world_validate(world) ((void)(world))
#else
void world_validate(const World *world);
#endif

void world_transfer(Transfer *transfer, World *world);

/* The snapshot from which a game loads a document. It is rebuilt in tree order, so that how a
 * scene plays depends on what it holds and not on the edits that made it. */
void world_bake(const World *document, Buffer *snapshot);

/* Like `tree_version`, but it does not grow with renames, nor with changes to an entity that has no
 * children and none of these components: a card that is drawn, a shot that is fired. */
static inline uint32_t world_version_of(const World *world, TypeSet types) {
  uint32_t version = world->state.branch_version;
#pragma GCC unroll 16 /* so that a constant set needs no loop */
  for (uint32_t word = 0; word < TYPE_SET_WORDS; word++)
    for (uint64_t bits = types.words[word]; bits; bits &= bits - 1)
      version += world->pools[word * 64 + (uint32_t)__builtin_ctzll(bits)].state.version;
  return version;
}

static inline void world_note_read(const World *world, ReadsFlag what) {
  if (world->reads) world->reads->flags |= what;
}

static inline const char *world_chars(const World *world, Text text) {
  return text_chars(world->texts, text);
}

static inline const Language *world_language(const World *world) {
  return world->engine->registry->language;
}

/* In its canonical form. An entity is {"id", "name"}, or null once it is gone. */
void value_write(JsonWriter *writer, const char *key, const World *world, Value value);

/* For a sentence: a text or an entity's name as it is, anything else as JSON. */
void value_print(Buffer *out, const World *world, Value value);
