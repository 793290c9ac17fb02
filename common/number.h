/* Numbers as people type them. Each scanner skips spaces around its number, moves `*text` past
 * them, and returns false, leaving `*text` anywhere, if there is no such number. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A finite decimal number: "-0.5", "1e-6". */
bool scan_real(const char **text, double *value);

/* An exact whole number: "60", "60.0", "1e12", "2.5e17". One too large saturates. */
bool scan_whole(const char **text, int64_t *value);

/* Any one of the characters in `choices`. If there is none, skips only the spaces. */
bool scan_mark(const char **text, const char *choices);

/* "RE,IM", "RE+IMi", "IMi" or "RE". */
bool scan_complex(const char **text, double *re, double *im);

/* In seconds: "90", "30s", "1.5 min", "1h30m", "500ms". */
bool scan_duration(const char **text, double *seconds);
