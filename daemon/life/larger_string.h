/* Larger than Life's rules as text. */
#pragma once

#include "common/error.h"
#include "daemon/life/rule_string.h"

/* Whether text is meant as such a rule, even if it is mistaken. */
bool larger_string_is_meant(const char *text);

/* Parses R5,C0,M1,S34..58,B34..45,NM, or 5,34,45,34,58 as Evans writes it. Returns 0 or -EINVAL. */
int larger_string_parse(const char *text, struct life_rule *rule, struct error *err);
void larger_string_format(const struct life_rule *rule, char text[RULE_STRING_SIZE]);
