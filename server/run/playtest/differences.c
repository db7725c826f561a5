#include "run/playtest/differences.h"

#include <math.h>

#include "run/playtest/variants.h"

enum { DIFFERENCES_SHOWN = 40 };

static const double FALSE_FINDINGS = 0.05;

/* A quantity is one of the outcomes, then one of the readings, then the length. */
typedef struct {
  size_t from, to, quantity;
  double change; /* of its mean */
  double p;
} Difference;

/* NaN where the game has no number for it. */
static double quantity_of(const Playtest *playtest, size_t index, size_t quantity) {
  size_t outcomes = playtest_plan_count(playtest, "until");
  size_t readings = playtest_plan_count(playtest, "measure");
  const PlayedGame *game = &playtest->games.items[index];
  if (quantity < outcomes) return game->outcome == (int32_t)quantity;
  if (quantity == outcomes + readings) return game->frames;
  return playtest->measures.items[index * readings + quantity - outcomes].number;
}

/* The chance that a fair coin splits at least so unevenly. */
static double sign_test(size_t higher, size_t lower) {
  size_t tosses = higher + lower;
  double log_term = -(double)tosses * log(2), tail = 0;
  for (size_t heads = 0; heads <= MIN(higher, lower); heads++) {
    tail += exp(log_term);
    log_term += log((double)(tosses - heads) / (double)(heads + 1));
  }
  return MIN(2 * tail, 1);
}

static Difference compare(const Playtest *playtest, size_t from, size_t to, size_t quantity) {
  size_t higher = 0, lower = 0, pairs = 0, variants = playtest_variants(playtest);
  double sum = 0;
  for (size_t first = 0; first < playtest->games.count; first += variants) {
    double change =
        quantity_of(playtest, first + to, quantity) - quantity_of(playtest, first + from, quantity);
    if (isnan(change)) continue;
    higher += change > 0;
    lower += change < 0;
    sum += change;
    pairs++;
  }
  return (Difference){from, to, quantity, pairs ? sum / (double)pairs : 0,
                      sign_test(higher, lower)};
}

/* Only those that differ in one value, so that a finding has one cause. */
static bool are_compared(const json_t *vary, size_t from, size_t to) {
  size_t changed = 0;
  for (size_t i = 0; i < json_array_size(vary); i++)
    changed += !json_equal(variant_value(vary, from, i), variant_value(vary, to, i));
  return changed == 1;
}

static void write_difference(JsonWriter *writer, const Playtest *playtest,
                             const Difference *difference) {
  size_t outcomes = playtest_plan_count(playtest, "until"), quantity = difference->quantity;
  write_object(writer, NULL);
  write_array(writer, "variants");
  write_number(writer, NULL, (double)difference->from);
  write_number(writer, NULL, (double)difference->to);
  write_array_end(writer);
  if (quantity < outcomes)
    write_number(writer, "outcome", (double)quantity);
  else if (quantity - outcomes < playtest_plan_count(playtest, "measure"))
    write_number(writer, "reading", (double)(quantity - outcomes));
  else
    write_boolean(writer, "length", true);
  write_number(writer, "change", round(difference->change * 1e4) / 1e4);
  write_number(writer, "p", MAX(ceil(difference->p * 1e6), 1) / 1e6);
  write_object_end(writer);
}

void differences_write(JsonWriter *writer, const Playtest *playtest) {
  const json_t *vary = json_object_get(playtest->plan, "vary");
  size_t variants = playtest_variants(playtest), found = 0;
  size_t quantities =
      playtest_plan_count(playtest, "until") + playtest_plan_count(playtest, "measure") + 1;
  Array(Difference) all = {0};
  for (size_t quantity = 0; quantity < quantities; quantity++)
    for (size_t from = 0; from < variants; from++)
      for (size_t to = from + 1; to < variants; to++)
        if (are_compared(vary, from, to)) array_push(&all, compare(playtest, from, to, quantity));
  write_number(writer, "comparisons", (double)all.count);
  write_array(writer, "differences");
  array_each (difference, &all)
    if (difference->p * (double)all.count < FALSE_FINDINGS && found++ < DIFFERENCES_SHOWN)
      write_difference(writer, playtest, difference);
  write_array_end(writer);
  if (found > DIFFERENCES_SHOWN)
    write_number(writer, "differencesLeftOut", (double)(found - DIFFERENCES_SHOWN));
  array_free(&all);
}
