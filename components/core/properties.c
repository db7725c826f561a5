/* Properties only holds values, for others to read. */
#include "generated/properties.h"
