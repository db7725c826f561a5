/* The names that a scene's properties and scripts hold, found from their schemas' `names` and
 * `declares`. Renames, warnings, choices and templates all go by this, with no code for any one
 * component or step. */
#pragma once

#include "engine/world/lookup.h"

#define NAME_KIND(constant, word) +1
enum { NAME_KIND_COUNT = 1 NAME_KINDS(NAME_KIND) };
#undef NAME_KIND

/* In a message's name, this stands for each team: "{0}Defeated". */
#define TEAM_PLACEHOLDER "{0}"

typedef struct {
  NameKind kind; /* NAMES_NOTHING for an entity of the scene that its field is `of` */
  bool declares;
  Text name; /* one name, where the property lists several */

  /* Where it stands: in a component, a script, or with neither in one of the scene's slots. */
  Component *component;
  const Field *field; /* a property, or a step's key; NULL in a slot */
  Text script;
  Text step; /* as `step_print_place` gives it */
} Reference;

/* Returns what should stand in the name's place: `reference->name`, to leave it. In a list, that
 * may be several names with commas between them. */
typedef Text ReferenceVisit(void *context, const Reference *reference);

typedef struct {
  ReferenceVisit *visit;
  void *context;
} Visitor;

/* These change nothing. They return the value or steps with the visitor's names in place. */
Value references_in_property(const World *world, Component *component, const Field *property,
                             Visitor visitor);
Text references_in_script(const World *world, SceneScript script, Visitor visitor);

/* What an action takes, where that is a name: the scene of LoadScene, the flag of SetFlag. */
const Field *references_taken_by(const Registry *registry, const char *name);

/* False for a property that never holds a name. */
bool references_may_be_in(const Field *property);

void references_in_component(const World *world, Component *component, Visitor visitor);

/* Those that only a reading's or condition's `field` makes names: "flags.HasKey", "Left:Red", or
 * the `value` "Red" of "TurnOrder.current". `place` says where they stand, and declares if the
 * value is being set. Returns whether the visitor gave another name, which is then written into
 * `json`. */
bool references_in_reading(const World *world, json_t *json, Reference place, Visitor visitor);

/* The text of the property that the reference's field is `of`, such as a row's table; else 0. */
Text reference_owner(const World *world, const Reference *reference);

/* Whether a property has an effect, going by its schema's `applies`. */
bool reference_applies(const World *world, const Reference *reference);

/* Appends "/Boss's Trigger#2.targets", or where else in the scene it stands. */
void reference_print_place(Buffer *out, const World *world, const Reference *reference);

/* All of a scene's: in its components by type, then in its slots and its scripts. */
void references_in_world(const World *world, Visitor visitor);

/* The next component, or with NULL the first, of a type that has a property which names something.
 * Inactive entities' are among them. */
Component *references_next_component(const World *world, const Component *after);

/* How often a scene holds each name. With it, an edit learns whether a name exists, or whether
 * anything still uses one that was removed, without a walk through the scene. A zeroed one is
 * empty. */
typedef struct {
  Map used[NAME_KIND_COUNT], declared[NAME_KIND_COUNT]; /* by folded name */
  Map spellings;    /* from a folded name to how it was last declared, or else first used */
  Map in_paths;     /* the entity names that stand in a path, which a move can break */
  Map patterns;     /* the declared messages that have a TEAM_PLACEHOLDER, as they are spelt */
  Map listed_teams; /* the teams that something lists, as a TurnOrder does */
  Map members;      /* the teams that something is on */
} NameCounts;

/* Counts each name that it visits, or takes it off the count. */
typedef struct {
  NameCounts *counts;
  const World *world;
  int by;
} NameCounter;

Visitor name_counts_visitor(NameCounter *count);
void name_counts_add(NameCounts *counts, const World *world, const Reference *reference, int by);
void name_counts_build(NameCounts *counts, const World *world);
void name_counts_free(NameCounts *counts);

/* An entity's name counts as used when it is any step of a path. */
bool name_counts_uses(const NameCounts *counts, const World *world, NameKind kind, Text name);
bool name_counts_declares(const NameCounts *counts, const World *world, NameKind kind, Text name);

/* A pattern with a team's name in place of each placeholder. */
Text pattern_fill(Texts *texts, Text pattern, Text team);

/* `entry` points at each entry of a Map in turn. */
#define each_entry(entry, map)                                                                     \
  for (const MapEntry *entry = (map)->entries;                                                     \
       (entry) && (entry) < (map)->entries + (map)->capacity; (entry)++)                           \
    if ((entry)->key)
