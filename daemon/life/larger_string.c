#include "daemon/life/larger_string.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char shape_letters[] = {
    [LIFE_SQUARE] = 'M', [LIFE_DIAMOND] = 'N', [LIFE_CIRCLE] = 'C', '\0'
};

bool larger_string_is_meant(const char *text)
{
    text += toupper((unsigned char)*text) == 'R';
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == ',';
}

/* Reads `lead` in either case, and then digits. */
static bool scan_after(const char **text, const char *lead, int *number)
{
    const char *digits = *text + strlen(lead);
    if (strncasecmp(*text, lead, strlen(lead)) != 0 || !isdigit((unsigned char)*digits))
        return false;
    char *end;
    long value = strtol(digits, &end, 10);
    *number = (int)MIN(value, INT32_MAX);
    *text = end;
    return true;
}

static bool scan_lettered(const char *text, struct life_larger *rule, int *states)
{
    int middle;
    if (!scan_after(&text, "R", &rule->range) || !scan_after(&text, ",C", states) ||
        !scan_after(&text, ",M", &middle) || !scan_after(&text, ",S", &rule->survival.least) ||
        !scan_after(&text, "..", &rule->survival.most) ||
        !scan_after(&text, ",B", &rule->birth.least) ||
        !scan_after(&text, "..", &rule->birth.most) || strncasecmp(text, ",N", 2) != 0 ||
        strlen(text) != 3)
        return false;
    const char *shape = strchr(shape_letters, toupper((unsigned char)text[2]));
    rule->shape = shape ? (enum life_shape)(shape - shape_letters) : LIFE_SQUARE;
    rule->counts_middle = middle;
    return shape && middle <= 1;
}

static bool scan_unlettered(const char *text, struct life_larger *rule)
{
    rule->counts_middle = true;
    return scan_after(&text, "", &rule->range) && scan_after(&text, ",", &rule->birth.least) &&
           scan_after(&text, ",", &rule->birth.most) &&
           scan_after(&text, ",", &rule->survival.least) &&
           scan_after(&text, ",", &rule->survival.most) && *text == '\0';
}

static int check_counts(const struct life_larger *rule, struct error *err)
{
    int cells = 0;
    for (int row = -rule->range; row <= rule->range; row++)
        cells += 2 * life_larger_reach(rule, row) + 1;
    const struct life_counts both[] = { rule->survival, rule->birth };
    for (size_t i = 0; i < COUNT_OF(both); i++)
        if (both[i].least > both[i].most || both[i].most > cells)
            return FAIL(err, -EINVAL,
                        "%c%d..%d should run upwards, to no more than the neighbourhood's %d cells",
                        "SB"[i], both[i].least, both[i].most, cells);
    return 0;
}

int larger_string_parse(const char *text, struct life_rule *rule, struct error *err)
{
    int states = 2;
    *rule = (struct life_rule){ 0 };
    if (!scan_lettered(text, &rule->larger, &states) && !scan_unlettered(text, &rule->larger))
        return FAIL(err, -EINVAL,
                    "the rule \"%.60s\" is not supported; write Larger than Life as in "
                    "R5,C0,M1,S34..58,B34..45,NM, ending in NM, NN or NC",
                    text);
    if (rule->larger.range < 1 || rule->larger.range > LIFE_RANGE_MAX || states > LIFE_STATES_MAX)
        return FAIL(err, -EINVAL, "Larger than Life has a range of 1 to %d, and up to %d states",
                    LIFE_RANGE_MAX, LIFE_STATES_MAX);
    rule->dying_states = (uint16_t)MAX(states - 2, 0);
    return check_counts(&rule->larger, err);
}

void larger_string_format(const struct life_rule *rule, char text[RULE_STRING_SIZE])
{
    const struct life_larger *larger = &rule->larger;
    snprintf(text, RULE_STRING_SIZE, "R%d,C%d,M%d,S%d..%d,B%d..%d,N%c", larger->range,
             rule->dying_states ? rule->dying_states + 2 : 0, larger->counts_middle,
             larger->survival.least, larger->survival.most, larger->birth.least, larger->birth.most,
             shape_letters[larger->shape]);
}
