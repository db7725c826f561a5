/* The checker finds a scene's problems without playing it. It decides whether a name exists, for
 * an edit's warnings, scene_check, game_start and the conditions that clients give. Most problems
 * follow from the schemas' `names`; a component adds its own through its `check` and `lint` hooks.
 *
 * To check a whole scene it loads a private game and does not start it. To check an edit it has no
 * game, and leaves out what would cost more in a larger scene or project. */
#pragma once

#include "engine/edit/reference.h"
#include "engine/game/component_api.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

/* Where a problem is. All of it is optional. */
typedef struct {
  const World *world; /* of `entity` and `component` */
  Entity entity;
  const Component *component;
  const char *property; /* or the key of a step */
  const char *file;     /* where it is not in the scene's own */
  const char *script;
  const char *step; /* as `step_print_place` gives it */
  int line;         /* in a Lua script */
} ProblemSite;

typedef struct {
  Severity severity;
  const char *code;
  ProblemSite site;
  json_t *fix;       /* operations for scene_edit, or NULL */
  const char *name;  /* that found nothing, or NULL */
  const char *meant; /* the real name for which that looks like a typo, or NULL */
} Problem;

bool site_has_entity(const ProblemSite *site);
void site_print_component(Buffer *out, const ProblemSite *site); /* "Trigger#2" */

/* Appends the problem's site, and then its message text. */
void problem_print(Buffer *out, const Problem *problem, const char *sentence);

/* Receives the problems. It may list only some, and count the rest. */
typedef struct ProblemSink {
  bool (*lists_next)(struct ProblemSink *sink);
  void (*add)(struct ProblemSink *sink, const Problem *problem, const char *sentence);
  bool skips_decoding; /* pictures and sounds are looked for, and not decoded */
  /* Whether there is a glyph for each character. NULL where fonts are not looked at. */
  bool (*can_draw)(struct ProblemSink *sink, const char *words, const char *font, Error *error);
} ProblemSink;

/* A text in a Lua script. */
typedef struct {
  const Asset *script;
  int line;
  Text text;
  NameKind kind; /* where the function that it is given to tells */
} LuaLiteral;

/* The names that a scene's files can create. All but entities' names are case-folded. */
typedef struct {
  bool is_gathered;
  NameCounts counts; /* with the messages that actions send and that patterns make */
  Map mentioned; /* strings in tables and Lua, which may be any kind of name; to their spelling */
  Map fragments; /* "Wave*", where a Lua script joins "Wave" to something */
  Map spawnable; /* the names of entities that a prefab would bring */
  TypeSet spawnable_types;
  Array(const Asset *) assets; /* those prefabs, tables and Lua scripts */
  Map asset_is_listed;
  Array(const Asset *) required; /* the Lua files among them that a `require` led to */
  Array(LuaLiteral) quoted;      /* those that are names, or could be files' */
} FileNames;

/* For an edit, fill in the first four members, and end with `checker_free`. */
struct Checker {
  World *world;
  const NameCounts *counts; /* of the World */
  ProblemSink *sink;
  /* Has the assets of that kind. It is asked only when they are needed. */
  const Content *(*open_files)(Checker *checker, AssetKind kind);

  Game *game;       /* NULL for an edit */
  Checker *project; /* which knows what other scenes set; NULL for an edit */

  /* Private. */
  FileNames files; /* see `checker_files` */
  Map answers;     /* see `checker_cache_key` */
  size_t reported;
  Map previews_by_name;
  Array(Game *) previews;
};

void checker_free(Checker *checker);

/* A checker that knows the names of every scene and file. It reads them when first asked. */
Checker *checker_project_create(const Engine *engine, Content *content);
void checker_project_destroy(Checker *project);

/* Reports all the problems of a scene, which is not broken. */
void checker_scene(Checker *project, const Asset *scene, ProblemSink *sink);

/* Reports a reference that does not find what it names. False if that is a file, a row or another
 * thing without which its component can't be looked into further. */
bool checker_reference(Checker *checker, const Reference *reference);

/* Whether something sends this message, sets this flag or variable, has this team or kind, or would
 * bring this entity. If not, the error says so and offers the nearest names. */
bool checker_is_declared(Checker *checker, NameKind kind, Text name, Error *error);

/* Whether something declares the name or asks for it. The error is as above. */
bool checker_is_known(Checker *checker, NameKind kind, Text name, Error *error);

/* Whether a prefab, table, or script in Scripts/ has the name in it. `world` lends its texts. */
bool asset_holds_name(const Asset *asset, const World *world, NameKind kind, Text name);

/* Whether it has a component that a field's `needs` names. True where that is NULL. */
bool entity_meets_needs(const World *world, Entity entity, const char *needs);

bool name_kind_is_asset(NameKind kind, AssetKind *asset);

/* For `lint` hooks. A system's sees the scene as it loads; any other, with every entity active. */

const FileNames *checker_files(Checker *checker);

/* Takes over the problem's `fix`. */
void checker_report(Checker *checker, Problem problem, const char *format, ...) PRINTF_LIKE(3);

/* Whether the next problem will be read, and so is worth the search for a message and a fix. */
static inline bool checker_is_listing(const Checker *checker) {
  return checker->sink->lists_next(checker->sink);
}

ProblemSite checker_site_of(const Checker *checker, const Component *component,
                            const char *property);

/* Whether a name finds what its kind says, as seen from `from`. Reports it if not. */
bool checker_name(Checker *checker, ProblemSite site, const Reference *reference, Entity from);

/* Reports characters that neither that font, which may be empty, nor any other has. */
void checker_words(Checker *checker, ProblemSite site, const char *words, const char *font);

/* Whether one of the entities has the action, and takes the value. Reports it if not. */
bool checker_action(Checker *checker, ProblemSite site, const Reference *action, Value with,
                    const Entity *targets, size_t count);

/* Another scene, loaded and not started. It has texts of its own. NULL if missing or broken,
 * and when checking an edit. */
Game *checker_preview(Checker *checker, const char *scene);

/* Operations for a fix. Each takes over `values` or `steps`. */
json_t *checker_fix_component(const Checker *checker, const Component *component, json_t *values);
json_t *checker_fix_script(const char *script, json_t *steps);

/* Private to engine/check. */

void file_names_free(FileNames *files);

/* Puts another name where a reference stands. NULL where scene_edit can't reach that. */
json_t *checker_fix_name(const Checker *checker, ProblemSite site, const Reference *reference,
                         const char *name);

/* A key for `answers`, which keeps questions that many entities ask from being worked out again. */
Text checker_cache_key(const Checker *checker, const char *topic, Text name, Entity from,
                       Entity first, Text detail);

/* Whether such a name means the same from anywhere in a scene. */
bool checker_is_global_kind(NameKind kind);

/* The error to fill, or NULL where nobody will read it. */
Error *checker_error_if_listing(const Checker *checker, Error *error);

/* Whether the team is listed for turns, or no team is. If not, the error offers those listed. */
bool checker_has_turn(Checker *checker, Text team, Error *error);

/* Reports a name that found nothing, with a fix where it is a typo. Returns false. */
bool checker_report_missing(Checker *checker, Problem problem, const Reference *reference,
                            const Error *error);

void checker_component(Checker *checker, Component *component);

/* Reports what is wrong with a scene's Lua files, and with the names in their strings. */
void checker_lua_files(Checker *checker);

/* Reports an output such as "Value:lives", of a script that has no such value. */
void checker_script_value(Checker *checker, ProblemSite site, const Output *output);
