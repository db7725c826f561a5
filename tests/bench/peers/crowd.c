/* crowd_peer PATROLS FRAMES HAS_AREAS
 *
 * The Crowd benchmarks as one loop over one array: each patrol takes a stride towards its goal and
 * turns round there. With areas, a look-up in a grid tells which one it is in. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROW = 100, AREAS_IN_ROW = 10, CELL = 10, NO_AREA = -1 };

typedef struct {
  double x, y;
} Point;

typedef struct {
  Point at, goal, other_end;
  double speed;
  int area;
} Patrol;

static void walk(Patrol *patrol, double dt) {
  double dx = patrol->goal.x - patrol->at.x, dy = patrol->goal.y - patrol->at.y;
  double distance = sqrt(dx * dx + dy * dy), stride = patrol->speed * dt;
  if (distance > stride) {
    patrol->at.x += dx * (stride / distance);
    patrol->at.y += dy * (stride / distance);
    return;
  }
  patrol->at = patrol->goal;
  patrol->goal = patrol->other_end;
  patrol->other_end = patrol->at;
}

/* A box of 1 by 1 meets an area of 2 by 2 within 1.5 of its centre. */
static int area_at(const Point *centres, Point at) {
  int column = (int)(at.x / CELL), area = (int)(at.y / CELL) * AREAS_IN_ROW + column;
  if (column >= AREAS_IN_ROW) return NO_AREA;
  return fabs(at.x - centres[area].x) < 1.5 && fabs(at.y - centres[area].y) < 1.5 ? area : NO_AREA;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **words) {
  if (count != 4) return EXIT_FAILURE;
  long size = strtol(words[1], NULL, 10), frames = strtol(words[2], NULL, 10), entries = 0;
  bool has_areas = strtol(words[3], NULL, 10);
  Patrol *patrols = calloc((size_t)size, sizeof *patrols);
  Point *centres = calloc((size_t)size / ROW + AREAS_IN_ROW, sizeof *centres);
  if (!patrols || !centres) abort();
  for (long i = 0; i < size; i++) {
    ldiv_t place = ldiv(i, ROW);
    Point at = {(double)place.rem, (double)place.quot};
    patrols[i] = (Patrol){at, {at.x + 2 + (double)(i % 4) / 2, at.y}, at, 3.75, NO_AREA};
  }
  for (long i = 0; i < size / ROW; i++) {
    ldiv_t place = ldiv(i, AREAS_IN_ROW);
    centres[i] = (Point){(double)place.rem * CELL + 5.03, (double)place.quot * CELL + 5.03};
  }

  double start = now();
  for (long frame = 0; frame < frames; frame++) {
    for (Patrol *patrol = patrols; patrol < patrols + size; patrol++) {
      walk(patrol, 1.0 / 60);
      if (!has_areas) continue;
      int area = area_at(centres, patrol->at);
      entries += area != NO_AREA && area != patrol->area;
      patrol->area = area;
    }
  }
  double seconds = now() - start, sum = 0;
  for (long i = 0; i < size; i++) sum += patrols[i].at.x + patrols[i].at.y;
  printf("{\"seconds\": %.9f, \"sum\": %.6f, \"entries\": %ld}\n", seconds, sum, entries);
  free(patrols);
  free(centres);
  return EXIT_SUCCESS;
}
