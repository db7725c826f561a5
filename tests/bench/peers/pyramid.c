/* pyramid_peer ROWS FRAMES: a pyramid of boxes in a plain cpSpace, stepped as the engine steps its
 * own. Prints the seconds that the frames took after a warm-up, and the height of the top box. */
#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WARM_UP = 120, SUBSTEPS = 2 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void add_box(cpSpace *space, cpBody *body, cpBB box) {
  cpShapeSetFriction(cpSpaceAddShape(space, cpBoxShapeNew2(body, box, 0)), sqrt(0.6));
}

static void step(cpSpace *space, long frames) {
  for (long i = 0; i < frames * SUBSTEPS; i++) cpSpaceStep(space, 1.0 / (60 * SUBSTEPS));
}

int main(int count, char **words) {
  if (count != 3) return 2;
  long rows = strtol(words[1], NULL, 10), frames = strtol(words[2], NULL, 10);
  cpSpace *space = cpSpaceNew();
  cpSpaceSetGravity(space, cpv(0, 20));
  cpSpaceSetIterations(space, 10);
  cpSpaceSetCollisionSlop(space, 0.01);
  cpSpaceSetCollisionBias(space, pow(0.9, 60 * SUBSTEPS));
  add_box(space, cpSpaceGetStaticBody(space), cpBBNew(-200, 0, 200, 1));
  cpBody *top = NULL;
  for (long row = 0; row < rows; row++) {
    for (long column = 0; column < rows - row; column++) {
      top = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForBox(1, 1, 1)));
      cpBodySetPosition(top, cpv(1.125 * ((double)column + (double)row / 2), -0.5 - (double)row));
      add_box(space, top, cpBBNew(-0.5, -0.5, 0.5, 0.5));
    }
  }
  if (!top) return 2;
  step(space, WARM_UP);
  double start = now();
  step(space, frames);
  printf("{\"seconds\": %.9f, \"top\": %.9f}\n", now() - start, cpBodyGetPosition(top).y);
  return 0;
}
