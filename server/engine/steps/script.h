/* Step scripts as data: what the generator makes of schema/steps, and the compiler that checks a
 * script's JSON against that and lays it out flat. components/steps runs the result. */
#pragma once

#include "engine/steps/comparison.h"
#include "engine/world/content.h"

/* In a script, these stand for no script and for two entities. */
#define NULL_SCRIPT "null_script"
#define PLAYER_ENTITY "%PLAYER%"
#define SELF_ENTITY "%SELF%"

typedef struct Runner Runner;
typedef uint32_t StepIndex; /* in a program, from 1; 0 is the end of the script */

/* The kinds of key that steps have and components lack. The comments give the C type. */
typedef enum {
  FORM_FIELD,      /* as its Field says */
  FORM_DURATION,   /* double, in seconds */
  FORM_COMPARISON, /* Comparison */
  FORM_CONDITION,  /* StepCondition */
  FORM_SPEECH,     /* DialogLine */
  FORM_CHOICES,    /* Text: the bytes of a Choice array */
  FORM_STEPS,      /* StepIndex */
} StepForm;

typedef struct {
  Field field; /* its offset is from a Step's `keys` */
  StepForm form;
  bool is_required;
} StepKey;

typedef struct {
  const char *name;
  const StepKey *keys;
  size_t key_count;
  bool is_check;
  bool (*run)(Runner *runner, const void *keys); /* of a check, whether it holds */
} StepType;

struct StepTable {
  const StepType *types;
  size_t count;
};

typedef enum { TAG_SEND, TAG_SET, TAG_CLEAR } TagVerb;

/* "[send Rang]" in a line of dialogue. */
typedef struct {
  TagVerb verb;
  Text name;
  uint32_t at, length; /* of the name, in the line as it was written */
} Tag;

typedef struct {
  Text shown;
  Text tags; /* the bytes of a Tag array */
} DialogLine;

typedef struct {
  DialogLine speech;
  StepIndex then;
} Choice;

/* A condition whose entity is yet to be found. */
typedef struct {
  Text entity, message;
  Text rest; /* compact JSON of the condition without its entity */
  /* Enough of `rest` to evaluate the condition when its entity does not exist. */
  bool asks_if_exists;
  Comparison comparison;
  Value value;
} StepCondition;

enum { STEP_KEYS_SIZE = 64, MAX_STEP_NESTING = 40 };

typedef struct {
  uint32_t type;
  StepIndex next;

  /* Where it was written: step `number` of the script, or of a list in the step `parent`. */
  StepIndex parent;
  uint32_t number;
  int32_t list; /* LIST_THEN, LIST_ELSE, or the number of a choice */

  _Alignas(double) char keys[STEP_KEYS_SIZE]; /* its type's generated struct */

  /* Of a check. An empty `then` or `otherwise` is the same as `next`. */
  bool expected;
  Text success_script;
  StepIndex then, otherwise;
} Step;

enum { LIST_THEN = -1, LIST_ELSE = -2 };

/* A compiled script; compile into a zeroed one. Item 0 is no step: its `next` is the first. */
typedef struct {
  Array(Step) steps;
  Array(json_t *) written; /* each step's object, inside `json` */
  json_t *json;
} Program;

/* The error names the script, the step and the key. The caller frees the program either way. */
bool program_compile(Program *program, const StepTable *table, Texts *texts, const char *name,
                     const char *steps, Error *error);
void program_free(Program *program);

/* Visits each name in a program, but for `null_script`, %PLAYER% and %SELF%. Where the visitor
 * returns another, that is written into the program's `json`. True if any was. */
typedef Text StepNameVisit(void *context, StepIndex step, const Field *field, Text name);
bool program_visit_names(Program *program, const StepTable *table, Texts *texts,
                         StepNameVisit *visit, void *context);

/* Whether `steps`, which is JSON text, would compile. */
bool script_check(const Engine *engine, const char *name, const char *steps, Error *error);

/* The scene's script of that name, else the first in Scripts/. Names match exactly, or failing that
 * in any letter case. `content` may be NULL. The error offers the nearest names. */
const SceneScript *script_find(const World *world, const Content *content, Text name, Error *error);

/* The nearest entity that a step's name fits, as seen from `from`; with `needs`, the first that has
 * such a component. Unlike a property, it may mean one that is not active. */
Entity script_find_entity(const World *world, Entity from, Text name, const char *needs);

/* Whether a script's name is empty or `null_script`. */
bool script_is_null(const Texts *texts, Text name);

/* Appends: script "enter", step 2 > then > 1 (LOAD_MAP). */
void step_print_place(Buffer *out, const StepTable *table, const char *script, const Step *steps,
                      StepIndex index);

/* A type's own keys, then those that every check has. NULL past the last. */
const StepKey *step_key(const StepType *type, size_t index);

static inline void *step_member(Step *step, const StepKey *key) {
  return (char *)step + offsetof(Step, keys) + key->field.offset;
}

/* What a step's object has for a key, however that is spelled there; NULL if nothing, or null. */
json_t *step_written(const json_t *object, const char *key);

/* The items of interned bytes: a DialogLine's tags, a dialogue's choices, a program's steps. */
#define each_interned(Type, item, texts, bytes)                                                    \
  for (const Type *item = (const void *)text_chars(texts, bytes),                                  \
                  *item##_end = item + text_length(texts, bytes) / sizeof(Type);                   \
       item < item##_end; item++)
