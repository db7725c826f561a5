/* What Jansson's own build would find out, and keep to itself. */
#pragma once

#define HAVE_STDINT_H 1
