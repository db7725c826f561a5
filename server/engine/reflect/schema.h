/* Reflection: what the generator makes of schema/components, and all that the engine, the files
 * and the tools know about any component. docs/adding-a-component.md describes the schema files. */
#pragma once

#include "base/error.h"
#include "engine/reflect/hooks.h"
#include "engine/reflect/name_kinds.h"
#include "engine/reflect/type_set.h"
#include "engine/reflect/value.h"

typedef struct Act Act;
typedef struct Check Check;
typedef struct Action Action;
typedef struct DeclaredMoves DeclaredMoves;
typedef struct DrawList DrawList;
typedef struct Game Game;
typedef struct Interpreter Interpreter;
typedef struct Language Language;
typedef struct Message Message;
typedef struct Moves Moves;
typedef struct Controls Controls;
typedef struct Component Component;
typedef struct Notice Notice;
typedef struct Pin Pin;
typedef struct Pool Pool;
typedef struct Reading Reading;
typedef struct Redaction Redaction;
typedef struct Guess Guess;
typedef struct PartList PartList;
typedef struct Secrecy Secrecy;
typedef struct Checker Checker;
typedef struct SeatTurn SeatTurn;
typedef struct SensorQuery SensorQuery;
typedef struct SpaceEvent SpaceEvent;
typedef struct StepTable StepTable;
typedef struct World World;

/* A handle to a component: its row + 1 and its type. Zero is none. Rows are used again, so keep an
 * Entity, not this, across frames. */
typedef uint32_t ComponentId;

static inline uint32_t component_id_type(ComponentId id) { return id & (MAX_TYPES - 1); }
static inline uint32_t component_id_row(ComponentId id) { return (id >> TYPE_BITS) - 1; }

/* The first member of every component's struct, and so a pointer to a component of any type. */
struct Component {
  Entity entity; /* none in a free row */
  ComponentId id;
};

typedef enum { VERDICT_IGNORED, VERDICT_REFUSED, VERDICT_TAKEN } Verdict;

typedef enum {
  PHASE_BEGIN,
  PHASE_TURNS,
  PHASE_SCRIPTS,
  PHASE_MOVE,
  PHASE_RULES,
  PHASE_END,
  PHASE_COUNT,
} Phase;

/* How a field is stored. The comments give the C type. */
typedef enum {
  KIND_NONE,
  KIND_BOOLEAN, /* bool */
  KIND_INTEGER, /* int32_t */
  KIND_NUMBER,  /* double */
  KIND_VECTOR,  /* Vec2 */
  KIND_COLOR,   /* Color */
  KIND_ENUM,    /* a generated enum */
  KIND_TEXT,    /* Text */
  KIND_LINK,    /* Link: a text that names one entity */
  KIND_NAMES,   /* Names: a text that lists names */
  KIND_LINES,   /* Text, for text_items */
  KIND_POINTS,  /* Text, for text_points */
  KIND_DATA,    /* Data: see data_field.h */
  KIND_ENTITY,  /* Entity */
  KIND_ANY,     /* Value */
  KIND_CAUSE,   /* Cause; never hashed */
  KIND_OUTPUT,  /* OutputLink; only in a cache */
  KIND_BYTE,    /* uint8_t */
  KIND_RECORD,  /* a generated struct */
} Kind;

/* Remembers what its name found, until the tree or a name changes. See `link_find`. */
typedef struct {
  Text name;
  uint32_t tree_version;
  Entity found;
} Link;

/* The same for an output. See `output_follow`. */
typedef struct {
  uint32_t tree_version;
  uint32_t component, output;
  Text argument;
} OutputLink;

typedef struct {
  Text text;  /* "Blue, Red" */
  Text items; /* Blue and Red, for text_items and text_index_in */
} Names;

/* When a stored field is part of a position (engine/game/position.h). */
typedef enum {
  MATTERS_ALWAYS,
  MATTERS_NEVER,
  MATTERS_IF_READ,          /* only a script, wire or reading can tell its value */
  MATTERS_UNTIL_PAST,       /* it is a frame of its scene, and all that are over are alike */
  MATTERS_UNORDERED,        /* a list whose order and zeroed items mean nothing */
  MATTERS_UNLESS_WANDERING, /* see the hook `wanders` */
} Matters;

typedef struct Field Field;

typedef struct {
  const Field *items;
  size_t count;
} Fields;

/* A property, live field, output, piece of private state, or the value that an action takes. */
struct Field {
  const char *key;
  const char *description;
  Kind kind;
  uint32_t offset;
  /* Where it is worked out, not stored. */
  Value (*get)(const Game *game, const Component *component, Text argument);

  const char *default_json; /* NULL: zero or empty */
  const char *follows;      /* the property that it equals until it is set apart */
  bool has_min, has_max;
  double min, max;             /* for a list of names, `min` is a count */
  const char *const *values;   /* of an enum. These arrays end with NULL, and may be NULL */
  const char *const *formerly; /* earlier keys, still read */

  const char *since; /* see `ComponentType.since` */

  NameKind names;
  bool declares;     /* it brings the name into being (a team, a kind, a message that it sends) */
  bool hears;        /* the component's `hear` hook gets the message that it names */
  bool reveals;      /* while it is false, what is inside the entity is neither seen nor clicked */
  bool is_team;      /* it says which team its entity is on */
  bool is_factor;    /* a vector for which one number stands for both axes */
  bool is_tile_grid; /* its lines are the rows of characters that tiles_set edits */
  const char *of;    /* the property that names whose action, output, row or column this is */
  const char *needs; /* the component that the entity which it names must have */

  /* A name of the kind `tag_names` follows this: at the start of a text ("team:"), or as a word of
   * a line ("prefab="). */
  const char *tag;
  NameKind tag_names;

  const char *group;
  const char *editor;       /* nameList, format, actionValue or multiline */
  const char *const *holes; /* what {0}, {1}... stand for */
  const char *applies_json; /* when it has an effect: {"key", "is"?: [values]} */

  const char *out_of; /* of an output: the property that is its full measure */
  NameKind by;        /* of an output: what is named after a colon, as in "Left:Enemy" */

  Matters matters;
  bool shows_progress;       /* a hint to searches: a change of it is an event of the story */
  const char *matters_while; /* a field beside it, or a live one, that must not be zero */

  bool is_list;       /* of state: a List whose items are of `kind` */
  uint32_t item_size; /* of `kind` */
  Fields record;      /* where `kind` is KIND_RECORD */
};

struct Action {
  const char *name;
  const char *description;
  Field takes;      /* KIND_NONE if it takes no value */
  bool is_deferred; /* done at the start of the next frame */
  bool (*guard)(Game *game, Component *component, const Action *action,
                Value with); /* whether to defer it at all; may be NULL */
  void (*run)(Game *game, Component *component, const Action *action, Value with);
  const char *const
      *sends;        /* messages that no property names. It ends with NULL, and may be NULL */
  const char *since; /* see `ComponentType.since` */
};

typedef struct {
  const Action *items;
  size_t count;
} Actions;

/* clang-format off */
#define WRITER(Result, name) Result (*name)(Game *, Component *);
#define WRITER_WITH(Result, name, Extra, extra) Result (*name)(Game *, Component *, Extra);
#define READER(Result, name) Result (*name)(const Game *, const Component *);
#define READER_WITH(Result, name, Extra, extra) Result (*name)(const Game *, const Component *, Extra);
typedef struct {
  WRITING_HOOKS(WRITER, WRITER_WITH)
  READING_HOOKS(READER, READER_WITH)
} Hooks;
#undef WRITER
#undef WRITER_WITH
#undef READER
#undef READER_WITH
/* clang-format on */

typedef struct {
  const char *name;
  const char *module;
  const char *summary;
  const char *const *works_with;
  const char *example_json;
  const char *main; /* the property that a table's column of this type's name sets */
  /* The version that added it; NULL for the first. Such a name must not capture an old use, so
   * where no type is named, it counts only if no older name fits. */
  const char *since;
  uint32_t index; /* in the registry */
  uint32_t size;

  bool repeats;      /* one entity may have several */
  bool is_system;    /* the engine puts one on each running scene's root; users never see it */
  bool is_clickable; /* a click inside its area is a click on its entity */
  bool is_ground;    /* its area is a place that things stand in */
  bool remembers;    /* a scene that has one is kept as it was left */
  bool acts_once;    /* its actions are done once for an entity, however many it has */
  bool is_looks;     /* no rule depends on it, so all of its fields matter only if read */
  bool ignores_data; /* its `hear` hook uses no message's data without `game_note_data_read` */
  int start_order;   /* -1 before the others, 1 after them */
  Phase phase;

  Fields properties, live, outputs;
  Fields state; /* hashed with the properties; it includes the live fields that are stored */
  Fields cache; /* can be rebuilt from the rest, and is not hashed */
  Actions actions;

  Hooks hooks;
  void (*update_all)(Game *game, Pool *pool);
} ComponentType;

/* The engine knows no type by name. Where its messages suggest one, the words come from here. */
typedef struct {
  const char *takes_turns;  /* the type that lists the teams which have turns */
  const char *names_teams;  /* the types that bring a team into being: "A, B or C" */
  const char *walks;        /* those that take a walk act */
  const char *sends_later;  /* one that sends a message in a later frame */
  const char *names_copies; /* one that gives its own names to the prefab copies that it makes */
} TypeWords;

/* Every type, in the order in which they update. */
typedef struct {
  const ComponentType *const *types;
  size_t type_count;
  const StepTable *steps;   /* see script.h */
  const Language *language; /* see language.h */
  const TypeWords *words;
} Registry;

/* Type 0 of every registry: it stands for a component that a file has and this program lacks. */
extern const ComponentType unknown_type;

enum { MAX_PROPERTIES = 32 };

/* Whether no rule depends on the field, so that it matters only once something has read it. */
static inline bool field_is_looks(const ComponentType *type, const Field *field) {
  return type->is_looks || field->kind == KIND_COLOR;
}

/* Around what only the makers of a game need, such as descriptions. The player leaves it out. */
#ifndef FOR_MAKERS
#define FOR_MAKERS(value) value
#endif

/* Whether users can see and add it. */
static inline bool type_is_public(const ComponentType *type) {
  return type != &unknown_type && !type->is_system;
}

/* These match in any letter case and know former names. Their errors offer the nearest names. */
const ComponentType *registry_find(const Registry *registry, const char *name, Error *error);

/* Whether a field's `needs`, such as "Hand" or "Deck or PlayZone", names the type. */
bool type_is_needed(const ComponentType *type, const char *needs);
const Field *type_find_property(const ComponentType *type, const char *key, Error *error);
const Field *fields_find(Fields fields, const char *key);
const Action *type_find_action(const ComponentType *type, const char *name);

/* A property, live field or output. Where two differ only in case, the exact one wins. */
const Field *type_find_readable(const ComponentType *type, const char *key);

const char *kind_name(Kind kind);           /* as users know it: a Link is "text" */
const char *name_kind_name(NameKind names); /* NULL for NAMES_NOTHING */
