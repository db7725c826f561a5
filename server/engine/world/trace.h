/* What a game tells whoever watches it: events always, and each step of a frame when asked.
 * Watching never changes what happens. */
#pragma once

#include "engine/reflect/schema.h"

typedef enum {
  EVENT_MESSAGE,
  EVENT_ACTION,
  EVENT_SOUND,
  EVENT_SPAWN,
  EVENT_DESTROY,
  EVENT_SCENE,
  EVENT_REFUSED,
  EVENT_WARNING,
  EVENT_PRINT,
  EVENT_HEARD, /* not an event of its own: `entity` heard the latest EVENT_MESSAGE */
} EventType;

typedef struct {
  EventType type;
  Text name;     /* of the message, action, sound, entity, scene or act; a warning's code */
  Entity entity; /* the sender, target or subject, in the game's current World */
  Value data;
  const char *sentence; /* of a refusal, warning or print; borrowed for the call */
  Text team;            /* whose act it was: of a refusal, and of an action with secret data */
} Event;

/* The place in a frame where something was deferred: a message queued, an action delayed, a wait
 * begun. Tracing that frame again shows what led there. Causes are never hashed. */
typedef struct {
  int32_t frame;
  uint32_t serial; /* 0: no cause */
} Cause;

typedef enum {
  /* These open a step, which may hold others, and which TRACE_LEAVE closes. */
  TRACE_START,    /* a component starts */
  TRACE_UPDATE,   /* a component updates */
  TRACE_ACT,      /* `act` is performed */
  TRACE_ACTION,   /* a component or entity does `name` with `value`; deferred from `cause` */
  TRACE_DELIVERY, /* a component is handed `message` */
  TRACE_ENGINE,   /* the engine does what `name` says, for `cause`: removes, changes the scene */
  TRACE_LEAVE,

  TRACE_NOTE,    /* the open step says why it does what follows, in `name` */
  TRACE_KEEP,    /* the open steps are what `cause` stands for; `message` if one was sent */
  TRACE_BECAUSE, /* the rest of the open step follows from `cause` */
  TRACE_SCOPED,  /* a scope kept `message` from this component */

  TRACE_CALL,  /* the script of `entity` runs its function `name` */
  TRACE_LINE,  /* what follows is done by the line `value` of the file `name`; 0 for no line */
  TRACE_WROTE, /* that line has changed what the observer's `reading` will find in a script */
} TraceKind;

typedef struct {
  TraceKind kind;
  Entity entity;
  const ComponentType *type;
  const char *name;
  Value value;
  Cause cause;
  const Message *message;
  const Act *act;
} Trace;

typedef struct Observer Observer;

/* A part of a project that a game has come to, for a playtest's coverage. */
typedef struct {
  enum { REACHED_TRIGGER, REACHED_SCRIPT, REACHED_FUNCTION, REACHED_CARD, REACHED_CHOICE } kind;
  const char *name;   /* of the script, Lua file or card; the message that a trigger hears */
  const char *detail; /* the function's label, the choice's words, the trigger's action */
  const Component *component; /* the trigger */
} Reached;

/* For `parts` hooks. `file` is the asset that holds the part, or NULL for the World's own. */
struct PartList {
  const World *world;
  void (*add)(PartList *list, const Reached *part, const struct Asset *file);
};

/* Any may be NULL. With `trace`, frames take a slower path. Callbacks may read the game. */
struct Observer {
  void (*event)(Observer *observer, const Game *game, const Event *event);
  void (*trace)(Observer *observer, const Game *game, const Trace *trace);
  void (*reach)(Observer *observer, const Game *game, const Reached *reached);

  const Reading *reading; /* that is being explained, if any, */
  uint64_t looks;         /* and the work that scripts have put into watching it */
};
