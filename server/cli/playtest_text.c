#include "cli/playtest_text.h"

#include <stdio.h>

#include "base/json_writer.h"
#include "host/arguments.h"

enum { LABEL_WIDTH = 30 };

static double number_at(const json_t *object, const char *key) {
  return argument_number(object, key, 0);
}

static double percent_at(const json_t *array, size_t index) {
  return 100 * json_number_value(json_array_get(array, index));
}

/* Of a condition or a reading. */
static void print_label(const json_t *json) {
  static const char *const keys[] = {"message", "entity", "field", "op", "value", "lua"};
  Buffer label = {0};
  if (json_is_string(json)) buffer_add_string(&label, json_string_value(json));
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    const json_t *member = json_object_get(json, keys[i]);
    if (member && label.length) buffer_add_char(&label, ' ');
    if (json_is_string(member))
      buffer_add_string(&label, json_string_value(member));
    else if (member)
      write_json(&(JsonWriter){.out = &label}, NULL, member);
  }
  printf("%-*s", LABEL_WIDTH, buffer_string(&label));
  buffer_free(&label);
}

static void print_seeds(const json_t *seeds) {
  for (size_t i = 0; i < json_array_size(seeds); i++)
    printf("%s%.0f", i ? ", " : "  seeds ", json_number_value(json_array_get(seeds, i)));
  putchar('\n');
}

static void print_count(const json_t *report, const char *key, const char *examples) {
  printf("%-*s %7.0f", LABEL_WIDTH, key, number_at(report, key));
  print_seeds(json_object_get(report, examples));
}

static void print_outcomes(const json_t *report) {
  size_t index;
  json_t *item;
  json_array_foreach (json_object_get(report, "outcomes"), index, item) {
    const json_t *interval = json_object_get(item, "interval");
    print_label(json_object_get(item, "condition"));
    printf(" %7.0f %5.1f%% (%.1f to %.1f)", number_at(item, "games"),
           100 * number_at(item, "share"), percent_at(interval, 0), percent_at(interval, 1));
    print_seeds(json_object_get(item, "examples"));
  }
  print_count(report, "unfinished", "unfinishedExamples");
  print_count(report, "stuck", "stuckExamples");
  json_array_foreach (json_object_get(json_object_get(report, "whyStuck"), "commonest"), index,
                      item)
    printf("  %.0f: %s  seed %.0f\n", number_at(item, "games"), argument_string(item, "value"),
           number_at(item, "example"));
  print_count(report, "warned", "");
  json_array_foreach (json_object_get(report, "warnings"), index, item) {
    if (number_at(item, "games") > 0) printf("  %.0f:", number_at(item, "games"));
    printf(" %s", argument_string(item, "message"));
    print_seeds(json_object_get(item, "examples"));
  }
}

static void print_spread(const json_t *spread) {
  if (json_object_get(spread, "mean"))
    printf(" mean %g, deviation %g; min %g, median %g, max %g", number_at(spread, "mean"),
           number_at(spread, "deviation"), number_at(spread, "min"), number_at(spread, "median"),
           number_at(spread, "max"));
  size_t index;
  json_t *item;
  json_array_foreach (json_object_get(spread, "commonest"), index, item)
    printf("%s %s in %.0f", index ? "," : "", argument_string(item, "value"),
           number_at(item, "games"));
  if (number_at(spread, "missing") > 0) printf(" (null in %.0f)", number_at(spread, "missing"));
  putchar('\n');
}

static void print_results(const json_t *report) {
  print_outcomes(report);
  printf("\n%-*s", LABEL_WIDTH, "frames");
  print_spread(json_object_get(report, "length"));
  size_t index;
  json_t *item;
  json_array_foreach (json_object_get(report, "readings"), index, item) {
    print_label(json_object_get(item, "reading"));
    print_spread(item);
  }
  json_array_foreach (json_object_get(report, "moves"), index, item) {
    if (!index) printf("\n%-*s %7s  each outcome's share of those\n", LABEL_WIDTH, "move", "games");
    printf("%-*s %7.0f", LABEL_WIDTH, argument_string(item, "move"), number_at(item, "games"));
    const json_t *shares = json_object_get(item, "shares");
    for (size_t i = 0; i < json_array_size(shares); i++) printf(" %5.1f%%", percent_at(shares, i));
    putchar('\n');
  }
}

static void print_json(const json_t *json) {
  Buffer text = {0};
  write_json(&(JsonWriter){.out = &text}, NULL, json);
  fputs(buffer_string(&text), stdout);
  buffer_free(&text);
}

static const json_t *item_at(const json_t *array, const json_t *index) {
  return json_array_get(array, (size_t)json_number_value(index));
}

static void print_difference(const json_t *variants, const json_t *difference) {
  const json_t *pair = json_object_get(difference, "variants"),
               *first = json_array_get(variants, 0);
  const json_t *outcome = json_object_get(difference, "outcome");
  const json_t *reading = json_object_get(difference, "reading");
  if (outcome)
    print_label(json_object_get(item_at(json_object_get(first, "outcomes"), outcome), "condition"));
  else if (reading)
    print_label(json_object_get(item_at(json_object_get(first, "readings"), reading), "reading"));
  else
    printf("%-*s", LABEL_WIDTH, "frames");
  printf(outcome ? " %+.1f points" : " %+g", number_at(difference, "change") * (outcome ? 100 : 1));
  for (size_t i = 0; i < 2; i++) {
    fputs(i ? " to " : " from ", stdout);
    print_json(json_object_get(item_at(variants, json_array_get(pair, i)), "values"));
  }
  putchar('\n');
}

static void print_variants(const json_t *report) {
  const json_t *variants = json_object_get(report, "variants");
  const json_t *differences = json_object_get(report, "differences");
  size_t index;
  json_t *item;
  json_array_foreach (variants, index, item) {
    fputs("with ", stdout);
    print_json(json_object_get(item, "values"));
    putchar('\n');
    print_results(item);
    putchar('\n');
  }
  puts(json_array_size(differences) ? "more than chance" : "No difference is more than chance.");
  json_array_foreach (differences, index, item) print_difference(variants, item);
}

static void print_never(const json_t *report) {
  static const char *const details[] = {"message", "script", "scene", "file"};
  const json_t *never = json_object_get(report, "never");
  if (never) puts(json_array_size(never) ? "\nnever reached" : "\nEverything was reached.");
  size_t index;
  json_t *part;
  json_array_foreach (never, index, part) {
    printf("%-8s %s", argument_string(part, "kind"), argument_string(part, "name"));
    for (size_t i = 0; i < COUNT_OF(details); i++)
      if (argument_string(part, details[i]))
        printf(", %s %s", details[i], argument_string(part, details[i]));
    putchar('\n');
  }
  if (number_at(report, "neverLeftOut") > 0)
    printf("and %.0f more\n", number_at(report, "neverLeftOut"));
}

void playtest_print(const json_t *report) {
  printf("%s: %.0f games by ", argument_string(report, "scene"), number_at(report, "games"));
  if (argument_string(report, "bot"))
    printf("the %s bot", argument_string(report, "bot"));
  else
    print_json(json_object_get(report, "bots"));
  printf(", from seed %.0f\n", number_at(report, "seed"));
  if (json_object_get(report, "stopped")) puts("The budget ran out before the other games.");
  if (json_object_get(report, "peeks")) puts("The search bot peeked: a script lacks hooks.guess.");
  putchar('\n');
  if (json_object_get(report, "variants"))
    print_variants(report);
  else
    print_results(report);
  print_never(report);
}
