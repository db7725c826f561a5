#include "components/core/format.h"

#include <stdio.h>

enum { MOST_DIGITS = 15 };

typedef struct {
  int least_whole, least_decimals, most_decimals;
  bool is_grouped;
} NumberStyle;

static NumberStyle style_of(const char *at, const char *end) {
  NumberStyle style = {0};
  bool is_after_point = false;
  for (; at < end; at++) {
    is_after_point |= *at == '.';
    style.is_grouped |= *at == ',';
    if (!is_after_point && *at == '0') style.least_whole = MIN(style.least_whole + 1, MOST_DIGITS);
    if (is_after_point && (*at == '0' || *at == '#') && style.most_decimals < MOST_DIGITS) {
      style.most_decimals++;
      if (*at == '0') style.least_decimals = style.most_decimals;
    }
  }
  return style;
}

static void add_number(Buffer *out, double number, NumberStyle style) {
  char digits[400]; /* the largest double has 309 */
  /* printf rounds a tie to the even digit, and people expect 2.5 to read as 3. */
  double size = MIN(fabs(number) * (1 + 0x1p-50), 1e308);
  int length = snprintf(digits, sizeof digits, "%.*f", style.most_decimals,
                        size < 1e14 ? size : fabs(number));
  int whole = (int)strcspn(digits, ".");
  while (length > whole + 1 + style.least_decimals && digits[length - 1] == '0') length--;
  if (length == whole + 1) length--;

  if (number < 0 && strspn(digits, "0.") < (size_t)length) buffer_add_char(out, '-');
  for (int place = MAX(whole, style.least_whole); place > 0; place--) {
    buffer_add(out, place > whole ? "0" : &digits[whole - place], 1);
    if (style.is_grouped && place > 1 && place % 3 == 1) buffer_add_char(out, ',');
  }
  buffer_add(out, digits + whole, (size_t)(length - whole));
}

/* `style` is what follows the placeholder's number: nothing, or a colon and a format. */
static void add_arg(Buffer *out, const World *world, FormatArg arg, const char *style,
                    const char *end) {
  double number;
  if (value_as_number(arg.value, &number) && isfinite(number)) {
    NumberStyle plain = {.most_decimals = arg.round_up ? 0 : 2};
    NumberStyle chosen = style < end ? style_of(style, end) : plain;
    add_number(out, arg.round_up && !chosen.most_decimals ? ceil(number) : number, chosen);
  } else if (arg.value.kind != VALUE_NONE) {
    value_print(out, world, arg.value);
  }
}

void format_fill(Buffer *out, const World *world, Text format, const FormatArg *args,
                 size_t count) {
  for (const char *at = world_chars(world, format); *at; at++) {
    bool is_placeholder = *at == '{' && at[1] >= '0' && (size_t)(at[1] - '0') < count &&
                          (at[2] == '}' || at[2] == ':');
    const char *end = is_placeholder ? at + 1 + strcspn(at + 1, "{}") : NULL;
    if (end && *end == '}') {
      add_arg(out, world, args[at[1] - '0'], at + 2, end);
      at = end;
      continue;
    }
    buffer_add_char(out, *at);
    if ((*at == '{' || *at == '}') && at[1] == *at) at++;
  }
}

Text format_name(const World *world, Text format, Text word) {
  if (!strchr(world_chars(world, format), '{')) return format;
  Buffer name = {0};
  format_fill(&name, world, format, &(FormatArg){.value = value_text(word)}, 1);
  Text text = text_intern(world->texts, name.bytes, name.length);
  buffer_free(&name);
  return text;
}
