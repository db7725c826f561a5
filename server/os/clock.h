/* Real time, which may end a call or choose what to cache, but never steers a game. */
#pragma once

/* Since some moment in the past. It never goes back. */
double clock_seconds(void);
