/* Finding a scene's mistakes without playing it. Most follow from the schemas' `names`; a component
 * adds what only it knows through its `check` and `review` hooks.
 *
 * A review reads a game whose scene is loaded and not started, so that it can ask what components
 * ask, and change nothing that anyone keeps. */
#pragma once

#include "engine/play.h"
#include "engine/reference.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

/* Where a problem is. All of it is optional. */
typedef struct {
  const World *world; /* of `entity` and `part` */
  Entity entity;
  const Part *part;
  const char *property; /* or the key of a step */
  const char *file;     /* where it is not in the scene's own */
  const char *script;
  const char *step; /* as `step_print_place` gives it */
} Site;

typedef struct {
  Severity severity;
  const char *code;
  Site site;
  json_t *fix; /* operations for scene_edit, or NULL */
} Problem;

/* Whoever takes the problems. It may list only some, and count the rest. */
typedef struct Findings {
  bool (*lists_next)(struct Findings *findings);
  void (*add)(struct Findings *findings, const Problem *problem, const char *sentence);
} Findings;

void review_scene(const World *document, Content *content, Findings *findings);

/* For `review` hooks. */

struct Review {
  Game *game;
  Findings *findings;

  /* Private. Names are folded, but for those of entities. */
  Map declared[NAME_KIND_COUNT]; /* each to the way in which it was spelled */
  Map lineups;                   /* the teams that something lists, rather than belongs to */
  Map patterns;                  /* messages with a TEAM_HOLE */
  Map mentioned; /* in a table or a Lua script, where it might be any kind of name */
  Map spawnable; /* the names of entities that a prefab would bring */
  TypeSet spawnable_types;
  Array(const Asset *) assets; /* the prefabs, tables and Lua scripts that the scene uses */
  Map asset_is_listed;
  Map answers; /* see `review_key` */
  Map previews_by_name;
  Array(Game *) previews;
};

/* Takes over the problem's `fix`. */
void review_report(Review *review, Problem problem, const char *format, ...) PRINTF_LIKE(3);

/* Whether the next problem will be read, and so is worth the search for a sentence and a fix. */
static inline bool review_is_listing(const Review *review) {
  return review->findings->lists_next(review->findings);
}

Site review_site_of(const Review *review, const Part *part, const char *property);

/* Whether a name finds what its kind says, as seen from `from`. Reports it if not. */
bool review_name(Review *review, Site site, const Reference *reference, Entity from);

/* Whether one of the entities has the action, and takes the value. Reports it if not. */
bool review_action(Review *review, Site site, const Reference *action, Value with,
                   const Entity *targets, size_t count);

/* Another scene, loaded and not started. It has texts of its own. NULL if missing or broken. */
Game *review_preview(Review *review, const char *scene);

/* Operations for a fix. Each takes over `values` or `steps`. */
json_t *review_fix_component(const Review *review, const Part *part, json_t *values);
json_t *review_fix_script(const char *script, json_t *steps);

/* For the review's own files. */

/* Fills `declared` and the maps after it. */
void review_gather(Review *review);
bool review_is_declared(const Review *review, NameKind kind, Text name);

/* Puts another name where a reference stands. NULL where scene_edit can't reach that. */
json_t *review_fix_name(const Review *review, Site site, const Reference *reference,
                        const char *name);

/* A key for `answers`, which keeps questions that many entities ask from being worked out again. */
Text review_key(const Review *review, const char *topic, Text name, Entity from, Entity first,
                Text detail);

/* Whether a property has an effect, going by its schema's `applies`. */
bool review_applies(const World *world, const Part *part, const Field *property);

/* Whether such a name means the same from anywhere in a scene. */
bool review_is_of_project(NameKind kind);

/* The error to fill, or NULL where nobody will read it. */
Error *review_if_listing(const Review *review, Error *error);

/* Adds the nearest of these names to a filled error, which may be NULL. */
void review_offer(const Review *review, const Map *names, Text wanted, Error *error);

/* Reports a name that found nothing, with a fix where it is a slip of the hand. Returns false. */
bool review_miss(Review *review, Problem problem, const Reference *reference, const Error *error);

/* What the property that a reference's field is `of` holds. `owner` is NULL where there is none. */
Text review_owner(const World *world, const Reference *reference, const Field **owner);

void review_part(Review *review, Part *part);
