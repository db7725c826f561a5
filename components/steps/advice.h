/* What a review says about a scene's scripts and doorways. */
#pragma once

#include "components/adventure/tilemap.h"
#include "components/steps/book.h"

typedef struct {
  Review *review;
  Book book;
  Array(Book *) others; /* of the scenes that it leads to */
  Map other_by_name;
} Advice;

/* The scripts of a scene that this one leads to. NULL where it is missing or broken. */
Book *advice_book_of(Advice *advice, const char *scene);

/* Reports a problem in a step. The rest is a format and its arguments. */
#define advise(advice, spot, severity, code, key, fix, ...)                                        \
  review_report((advice)->review,                                                                  \
                (Problem){severity, code, spot_site(&(advice)->book, spot, key), fix},             \
                __VA_ARGS__)

/* A copy of a script's JSON to change for a fix; NULL if no fix is wanted, or it is in a file. */
json_t *advice_draft(const Advice *advice, const Chapter *chapter);
json_t *advice_fix(const Advice *advice, const Chapter *chapter, json_t *draft);

bool advice_is_player(Book *book, StepSpot spot); /* the step's `entity` is */
bool advice_is_walk(StepSpot spot);

typedef Array(Tilemap *) Walls;

/* Which places the player can walk to from where they start or arrive, as far as solid tiles
 * decide. Fill in the first two members. */
typedef struct {
  Advice *advice;
  const Walls *walls;
  Tilemap *lattice; /* whose cells are walked: the one with the smallest */
  CellRange bounds; /* of all the walls, with a ring of open cells around them */
  Map marks;
  size_t budget;
  bool knows_other_scenes;
} Reach;

/* True only if it is certain that no way leads into this box of the world. */
bool reach_is_cut_off(Reach *reach, Rect box);
void reach_free(Reach *reach);

void advise_on_steps(Advice *advice);    /* each on its own */
void advise_on_journeys(Advice *advice); /* what a script leaves undone as the player travels */
void advise_on_doorways(Advice *advice); /* where they are, and who watches them */
