/* The game that a screenshot or draw list is made from: a private copy of a run, or a new game of a
 * scene. Being private, it can be drawn and stepped off the event loop. */
#pragma once

#include "host/run_access.h"

typedef struct {
  Game *game; /* NULL until `render_source_seek`, where there is a `run` */
  Run *run;   /* for a scene, or to move through time; otherwise NULL */
  Content *content;
  size_t entity_count;

  const char *handle; /* of the run that it is a copy of; NULL for a scene */
  int32_t frame, last_frame;
  int32_t present_frame; /* where the run itself is */
  bool is_playing;

  const char *scene;
  int64_t revision;
  uint32_t first_spawned; /* the first id that the scene does not hold */
} RenderSource;

/* These last until the call ends. They are NULL in the cases where `call_open_run` is false.
 * `frame` is the text of a URI's option, and must be one that the run has played. */
RenderSource *render_source_of_run(Call *call, const char *handle, bool can_seek);
RenderSource *render_source_of_frame(Call *call, const char *handle, const char *frame);
RenderSource *render_source_of_scene(Call *call, const char *name);

/* On any thread. Past the last frame played, the game goes on with nobody at the controls. A source
 * made without `can_seek` stays at its frame. */
bool render_source_seek(Call *call, RenderSource *source, int32_t frame);

/* Writes `run` and `frame`, or `scene` and `revision`. */
void render_source_write(JsonWriter *writer, const RenderSource *source);
