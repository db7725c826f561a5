#include "components/tables/dice.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_spaces(const char *at) { return at + strspn(at, " \t"); }

/* -1 where there is no number. One that is too large stays too large, and never overflows. */
static int32_t read_number(const char **at) {
  int32_t number = -1;
  for (*at = skip_spaces(*at); **at >= '0' && **at <= '9'; ++*at)
    number = MIN(MAX(number, 0) * 10 + (**at - '0'), MAX_DICE_SIDES + 1);
  *at = skip_spaces(*at);
  return number;
}

static bool not_dice(const char *text, Error *error) {
  return error_set(error, ERROR_INVALID_ARGUMENT,
                   "\"%.100s\" is not a roll of dice. Write one like \"d6\" or \"2d4+3\".", text);
}

bool dice_parse(const char *text, Dice *dice, Error *error) {
  dice->term_count = 0;
  for (const char *at = skip_spaces(text); *at;) {
    int32_t sign = *at == '-' ? -1 : 1;
    if (*at == '+' || *at == '-')
      at++;
    else if (dice->term_count)
      return not_dice(text, error);
    int32_t count = read_number(&at), sides = 1;
    if (*at == 'd' || *at == 'D') {
      at++;
      sides = read_number(&at);
      if (count < 0) count = 1;
    }
    if (count < 0 || sides < 1) return not_dice(text, error);
    if (dice->term_count == MAX_DICE_TERMS || MAX(count, sides) > MAX_DICE_SIDES ||
        (sides > 1 && count > MAX_DICE))
      return error_set(error, ERROR_LIMIT,
                       "\"%.100s\" is too large a roll. The limit is %d terms, %d dice in each, "
                       "and numbers up to %d.",
                       text, MAX_DICE_TERMS, MAX_DICE, MAX_DICE_SIDES);
    dice->terms[dice->term_count].count = sign * count;
    dice->terms[dice->term_count++].sides = sides;
  }
  return true;
}

double dice_roll(const Dice *dice, Random *random) {
  double total = 0;
  for (size_t i = 0; i < dice->term_count; i++) {
    int32_t count = dice->terms[i].count, sum = abs(count);
    uint32_t sides = (uint32_t)dice->terms[i].sides;
    assert(sides >= 1 && sides <= MAX_DICE_SIDES);
    for (int32_t die = 0; sides > 1 && die < abs(count); die++)
      sum += (int32_t)random_below(random, sides);
    total += count < 0 ? -sum : sum;
  }
  return total;
}

double dice_least(const Dice *dice) {
  double total = 0;
  for (size_t i = 0; i < dice->term_count; i++)
    total += (double)dice->terms[i].count * (dice->terms[i].count < 0 ? dice->terms[i].sides : 1);
  return total;
}

double dice_mean(const Dice *dice) {
  double total = 0;
  for (size_t i = 0; i < dice->term_count; i++)
    total += dice->terms[i].count * (dice->terms[i].sides + 1.0) / 2;
  return total;
}
