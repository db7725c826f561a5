/* Dice as games write them: "d6", "1d4+3", "2d6 + 1d4 - 1". The empty text is 0. */
#pragma once

#include "base/error.h"
#include "base/random.h"

enum { MAX_DICE_TERMS = 8, MAX_DICE = 1000, MAX_DICE_SIDES = 1000000 };

/* A plain number is that many dice of one side. `count` is below 0 where the term is taken off. */
typedef struct {
  size_t term_count;
  struct {
    int32_t count, sides;
  } terms[MAX_DICE_TERMS];
} Dice;

bool dice_parse(const char *text, Dice *dice, Error *error);

double dice_roll(const Dice *dice, Random *random);
double dice_least(const Dice *dice);
double dice_mean(const Dice *dice);
