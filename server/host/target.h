/* Resolves a call's `scene` or `run` argument to the World that the tool reads or edits. */
#pragma once

#include "host/run_access.h"
#include "host/worker.h"
#include "project/project.h"

/* A copy passes through JSON and into the journal, so it takes far more than the entity keeps. */
enum { BYTES_TO_COPY_AN_ENTITY = 2048 };

typedef struct {
  World *world;
  const Content *prefabs; /* those that its copies stand for */
  Document *document;     /* NULL for a run */
  Run *run;               /* NULL for a scene */
} Target;

/* With neither argument, a read takes the only run, else the start scene or the only scene; an edit
 * takes the only scene if there is no run. Like `call_open_run` these may have the handler called
 * again from its top, so call them first, and on false just return false. */
bool call_read_target(Call *call, Target *target);
bool call_edit_target(Call *call, Target *target);

/* A read that can do without: where neither is given and none is the default, `world` is NULL. */
bool call_optional_target(Call *call, Target *target);

/* For tools that work only on scenes: `name`, or with NULL the start scene (where it `reads`) or
 * the only one. It too may have the handler called again, after a big scene has loaded. */
Document *call_open_scene(Call *call, const char *name, bool reads);

/* `project_content`, once the big scenes have been parsed off the loop: it too may have the handler
 * called again. */
Content *call_open_content(Call *call);

/* `project_list_scenes`, and `assets_content` held until the call ends. These too may have the
 * handler called again. Free the list either way. */
bool call_list_scenes(Call *call, SceneList *list);
Content *call_open_assets(Call *call);

/* Retains the content, which may be NULL, until the call ends, and returns it. */
Content *call_hold_content(Call *call, Content *content);

/* Until it is released, others that want the scene wait, and it may be edited off the loop. */
void call_hold_scene(Call *call, Document *document);
void call_release_scene(Call *call, Document *document);

/* Before an edit, on a worker: the same, but other clients' reads see the scene as it is now. The
 * Document's World becomes a copy. */
void call_hold_and_show_scene(Call *call, Document *document);

/* For a read that goes through the whole of its target. If that is huge and not lent, the first has
 * the handler called again on a worker, where the statement after `searching` has it to itself. */
bool call_prepare_search(Call *call, const Target *target);
#define searching(call, target)                                                                    \
  BRACKETED(target_loan_begin(call, target), target_loan_end(call, target))
bool target_loan_begin(Call *call, const Target *target);
void target_loan_end(Call *call, const Target *target);

/* Writes `scene` and `revision`, or `run` and `frame`. */
void call_write_target(Call *call, const Target *target);
void call_write_scene(Call *call, const Document *document);
