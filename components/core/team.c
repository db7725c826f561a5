/* Team: it has no behaviour. The engine reads its name through the schema's `isTeam`. */
#include "generated/team.h"
