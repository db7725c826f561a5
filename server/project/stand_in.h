/* While one thread works on a project, another can answer reads from its stand-in: a Project with
 * the scenes as they were when the work began. It shares their Worlds, since a Document copies a
 * World that is `shown` before it changes it.
 *
 * A stand-in lists and finds scenes, and has assets of its own, which follow the disk. It has no
 * journal and no content for runs, and its Documents are never refreshed. */
#pragma once

#include "engine/game/game.h"
#include "project/project.h"

/* Both on the thread that reads, while no other uses the project. The end hands over the Worlds
 * that only the stand-in still had. */
void stand_in_begin(Project *project);
void stand_in_end(Project *project, Worlds *replaced);

/* Whether a stand-in's Document has a World. It loads a small scene that was never edited. */
bool stand_in_open(Document *document);
