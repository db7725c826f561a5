/* A scene's scripts, compiled and tied together, for following them without running them. */
#pragma once

#include "components/steps/runner.h"
#include "engine/review.h"

typedef struct Chapter Chapter;

/* One step of one script. A step of 0 is the script's end. */
typedef struct {
  Chapter *chapter;
  StepIndex index;
} StepSpot;

struct Chapter {
  SceneScript script;
  const char *file; /* NULL for one of the scene's own */
  Program program;
  bool is_open, is_sound;

  bool scene_runs_it;
  Entity runner;   /* the first entity that runs it, if any does */
  bool is_on_load; /* an onLoad leads to it */
  bool is_on_tick; /* an onTick that the scene starts with leads to it */
  bool has_tick_advice;
  Array(StepSpot) copiers; /* the COPY_SCRIPTs that name it */
  uint64_t *marks;         /* for each step, the search that last came to it */
};

/* A slot as the scene starts with it. Of entities that have the same, only the first is kept. */
typedef struct {
  Entity owner;
  SlotKind kind;
  Chapter *chapter;
} FirstSlot;

typedef struct {
  Entity entity;
  Rect box;
  bool leads_away;         /* it is a Door, or its script moves the player or loads a map */
  bool is_watched_at_once; /* from the scene's start */
  Rect reach;              /* around it and those below it in the tree of `find_doorway` */
} Doorway;

typedef Array(Doorway) Doorways;

typedef struct {
  const Game *game;
  Entity player;
  Array(Chapter) chapters;
  Map chapter_by_name, chapter_by_folded_name;
  Array(FirstSlot) openings;
  uint32_t searches;

  Map checked_warps;   /* the folded warp states that a script which runs asks about */
  bool reads_any_warp; /* one asks in a way that may tell any from the others */

  bool has_doorways; /* they are found when first needed */
  Doorways doorways;
} Book;

/* The scene's own scripts, and those of Scripts/ that they or its slots lead to, are open. */
void book_open(Book *book, const Game *game);
void book_free(Book *book);

/* NULL unless there is such a script and it is sound. */
Chapter *book_chapter(Book *book, Text name);

static inline StepSpot chapter_start(Chapter *chapter) {
  return (StepSpot){chapter, chapter->program.steps.items[0].next};
}
static inline const Step *spot_step(StepSpot spot) {
  return &spot.chapter->program.steps.items[spot.index];
}
static inline StepSpot spot_next(StepSpot spot) {
  return (StepSpot){spot.chapter, spot_step(spot)->next};
}

/* `spot_keys(spot, LoadMapStep)->map` */
#define spot_keys(spot, Type) ((const Type *)(const void *)spot_step(spot)->keys)

#define each_spot(spot, book)                                                                      \
  for (StepSpot spot = book_spot_after(book, (StepSpot){0}); (spot).chapter;                       \
       (spot) = book_spot_after(book, spot))
StepSpot book_spot_after(Book *book, StepSpot spot);

/* What a step's key of that name holds, where it holds a name; otherwise 0. */
Text spot_name(StepSpot spot, const char *key);

/* The entity that a step's key means, for the first that runs it; NO_ENTITY if that can't be told.
 */
Entity spot_entity(Book *book, StepSpot spot, const char *key);

/* Its `step` is in the game's scratch memory. */
Site spot_site(Book *book, StepSpot spot, const char *key);

/* Searches along every way that a slot could take. */

typedef enum {
  WAY_ON,     /* to whatever may follow the step */
  WAY_PAST,   /* to the next step, into no branch and no other script */
  WAY_CLOSED, /* no further this way */
  WAY_FOUND,
} Way;

typedef struct Search Search;

struct Search {
  Book *book;
  Way (*visit)(Search *search, StepSpot spot);
  bool enters_slots; /* also follows the scripts that steps put in slots */
  bool knows_warp;   /* checks of the warp state go only the way that `warp` takes them */
  Text warp;         /* as `visit` finds it; SET_WARP_STATE changes it along the way */
  void *context;
  bool gave_up; /* it stops after a while, so that a search from each step stays quick */
};

/* Whether `visit` found what it looks for. */
bool search_from(Search *search, StepSpot start);

/* The same from where a check leads when its answer is the one that it expects. */
bool search_from_success(Search *search, StepSpot check);
