/* Finding mistakes without playing: the one judge of names, for an edit's warnings, scene_check,
 * game_start and the conditions that clients give. Most mistakes follow from the schemas' `names`;
 * a component adds what only it knows through its `check` and `review` hooks.
 *
 * The review of a whole scene reads a game whose scene is loaded and not started, so that it can
 * ask what components ask, and change nothing that anyone keeps. The review of an edit has no game,
 * and leaves out what would cost more in a larger scene or project. */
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
  int line;         /* in a Lua script */
} Site;

typedef struct {
  Severity severity;
  const char *code;
  Site site;
  json_t *fix;       /* operations for scene_edit, or NULL */
  const char *name;  /* that found nothing, or NULL */
  const char *meant; /* the real name for which that looks like a slip, or NULL */
} Problem;

bool site_has_entity(const Site *site);
void site_print_component(Buffer *out, const Site *site); /* "Trigger#2" */

/* Appends where it is, and then the sentence. */
void problem_print(Buffer *out, const Problem *problem, const char *sentence);

/* Whoever takes the problems. It may list only some, and count the rest. */
typedef struct Findings {
  bool (*lists_next)(struct Findings *findings);
  void (*add)(struct Findings *findings, const Problem *problem, const char *sentence);
  bool is_in_a_hurry; /* pictures and sounds are looked for, and not decoded */
} Findings;

/* A text in a Lua script. */
typedef struct {
  const Asset *script;
  int line;
  Text text;
  NameKind kind; /* where the function that it is given to tells */
} Quoted;

/* What the files that a scene uses can bring into being. Names are folded, but for entities'. */
typedef struct {
  bool is_gathered;
  Census census; /* with the messages that actions send and that patterns make */
  Map mentioned; /* in a table or a Lua script, where it might be any kind of name; to its spelling
                  */
  Map fragments; /* "Wave*", where a Lua script joins "Wave" to something */
  Map spawnable; /* the names of entities that a prefab would bring */
  TypeSet spawnable_types;
  Array(const Asset *) assets; /* those prefabs, tables and Lua scripts */
  Map asset_is_listed;
  Array(Quoted) quoted; /* those that are names, or could be files' */
} FileNames;

/* For an edit, fill in the first four members, and end with `review_free`. */
struct Review {
  World *world;
  const Census *census; /* of the World */
  Findings *findings;
  /* Has the assets of that kind. It is asked only when they are needed. */
  const Content *(*open_files)(Review *review, AssetKind kind);

  Game *game;      /* NULL for an edit */
  Review *project; /* which knows what other scenes set; NULL for an edit */

  /* Private. */
  FileNames files; /* see `review_files` */
  Map answers;     /* see `review_key` */
  size_t reported;
  Map previews_by_name;
  Array(Game *) previews;
};

void review_free(Review *review);

/* A review to which every name of every scene and file is known. It reads them when first asked. */
Review *review_project_create(const Engine *engine, Content *content);
void review_project_destroy(Review *project);

/* Reports all the problems of a scene, which is not broken. */
void review_scene(Review *project, const Asset *scene, Findings *findings);

/* Reports a reference that does not find what it names. False if that is a file, a row or another
 * thing without which its component can't be looked into further. */
bool review_reference(Review *review, const Reference *reference);

/* Whether something sends this message, sets this flag or variable, has this team or kind, or would
 * bring this entity. If not, the error says so and offers the nearest names. */
bool review_is_declared(Review *review, NameKind kind, Text name, Error *error);

/* Whether something declares the name or asks for it. The error is as above. */
bool review_is_held(Review *review, NameKind kind, Text name, Error *error);

/* Whether a prefab, table, or script in Scripts/ has the name in it. `world` lends its texts. */
bool asset_holds_name(const Asset *asset, const World *world, NameKind kind, Text name);

bool name_kind_is_asset(NameKind kind, AssetKind *asset);

/* For `review` hooks. Those of systems see the scene as it loads; the others, with all of it
 * active. */

const FileNames *review_files(Review *review);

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

/* Another scene, loaded and not started. It has texts of its own. NULL if missing or broken,
 * and in the review of an edit. */
Game *review_preview(Review *review, const char *scene);

/* Operations for a fix. Each takes over `values` or `steps`. */
json_t *review_fix_component(const Review *review, const Part *part, json_t *values);
json_t *review_fix_script(const char *script, json_t *steps);

/* For the review's own files. */

void file_names_free(FileNames *files);

/* Puts another name where a reference stands. NULL where scene_edit can't reach that. */
json_t *review_fix_name(const Review *review, Site site, const Reference *reference,
                        const char *name);

/* A key for `answers`, which keeps questions that many entities ask from being worked out again. */
Text review_key(const Review *review, const char *topic, Text name, Entity from, Entity first,
                Text detail);

/* Whether such a name means the same from anywhere in a scene. */
bool review_is_of_project(NameKind kind);

/* The error to fill, or NULL where nobody will read it. */
Error *review_if_listing(const Review *review, Error *error);

/* Whether no TurnOrder leaves this team out. If one does, the error offers those that it lists. */
bool review_has_turn(Review *review, Text team, Error *error);

/* Reports a name that found nothing, with a fix where it is a slip of the hand. Returns false. */
bool review_miss(Review *review, Problem problem, const Reference *reference, const Error *error);

/* What the property that a reference's field is `of` holds. `owner` is NULL where there is none. */
Text review_owner(const World *world, const Reference *reference, const Field **owner);

void review_part(Review *review, Part *part);
