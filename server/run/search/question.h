/* What the solver is asked, and the game that it is asked about. */
#pragma once

#include "os/clock.h"
#include "run/progress.h"
#include "run/search/delta.h"
#include "run/search/endings.h"

typedef enum { ASK_REACH, ASK_DEAD_ENDS, ASK_BEST_PLAY } Ask;

typedef Array(Reading) ReadingList;

/* Its conditions and readings are parsed in the game that the search starts from. */
typedef struct {
  Ask ask;
  Endings endings;
  ReadingList by; /* where there are any, they alone make a position */
  Text teams[2];  /* for ASK_BEST_PLAY; the second is empty where it is any other than the first */
  int32_t every;  /* see `Chooser` */
  size_t most_positions;
  size_t threads;
  double began, deadline; /* by `clock_seconds` */
  double total;           /* the seconds that progress is out of */
  Progress progress;
} Question;

/* What all the threads of its searches share, and none changes but by interning texts. */
typedef struct {
  const Question *question;
  Game *game;      /* where it starts. It has texts of its own, and is not stepped */
  Texts *texts;    /* the pool */
  DeltaBase start; /* that game's snapshot */
} Puzzle;

/* False once the time is up or the call is cancelled. Any thread may ask. */
bool question_is_open(const Question *question);
