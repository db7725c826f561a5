/* walls_peer FRAMES < SCENE
 *
 * Walled crowd and Bodies as one loop over one array: each box moves along each axis, tests the
 * tiles under its leading edge, and turns back at a solid one.
 *
 * The scene is "WIDTH HEIGHT COUNT", the rows of tiles, and for each box "X Y DX DY SIZE". */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  double at[2], stride[2], half;
} Box;

typedef struct {
  char *tiles;
  long pitch[2]; /* from a tile to the next along each axis */
} Map;

static void move(const Map *map, Box *box, int axis) {
  double stride = box->stride[axis], reach = stride > 0 ? box->half : -box->half;
  if (stride == 0) return;
  double edge = (box->at[axis] += stride) + reach, across = box->at[!axis];
  const char *line = map->tiles + (long)edge * map->pitch[axis];
  if (line[(long)(across - box->half) * map->pitch[!axis]] != '#' &&
      line[(long)(across + box->half) * map->pitch[!axis]] != '#')
    return;
  box->at[axis] -= 2 * (edge - (double)((long)edge + (stride < 0)));
  box->stride[axis] = -stride;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double read_number(void) {
  char word[32];
  if (scanf("%31s ", word) != 1) abort();
  return strtod(word, NULL);
}

int main(int count, char **words) {
  if (count != 2) return EXIT_FAILURE;
  long frames = strtol(words[1], NULL, 10);
  long width = (long)read_number(), height = (long)read_number(), size = (long)read_number();
  Map map = {calloc((size_t)height, (size_t)width + 1), {1, width + 1}};
  Box *boxes = calloc((size_t)size, sizeof *boxes);
  if (!map.tiles || !boxes || !fread(map.tiles, (size_t)(height * (width + 1)), 1, stdin)) abort();
  for (Box *box = boxes; box < boxes + size; box++) {
    for (int i = 0; i < 4; i++) (i < 2 ? box->at : box->stride)[i % 2] = read_number();
    box->half = read_number() / 2;
  }

  double start = now();
  for (long frame = 0; frame < frames; frame++) {
    for (Box *box = boxes; box < boxes + size; box++) {
      move(&map, box, 0);
      move(&map, box, 1);
    }
  }
  double seconds = now() - start, sum = 0;
  for (const Box *box = boxes; box < boxes + size; box++) sum += box->at[0] + box->at[1];
  printf("{\"seconds\": %.9f, \"sum\": %.6f}\n", seconds, sum);
  free(map.tiles);
  free(boxes);
  return EXIT_SUCCESS;
}
