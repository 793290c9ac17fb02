#include "daemon/life/rule.h"

#include <ctype.h>
#include <string.h>

#include "common/number.h"

static const struct {
    const char *name, *rule;
} named_rules[] = {
    { "life", "B3/S23" }, { "conway", "B3/S23" },         { "highlife", "B36/S23" },
    { "seeds", "B2/S" },  { "daynight", "B3678/S34678" }, { "maze", "B3/S12345" },
};

static uint16_t scan_counts(const char **text)
{
    uint16_t counts = 0;
    for (; **text >= '0' && **text <= '8'; ++*text)
        counts |= (uint16_t)(1 << (**text - '0'));
    return counts;
}

static bool parse_counts(const char *text, struct life_rule *rule)
{
    if (scan_mark(&text, "Bb")) {
        rule->birth = scan_counts(&text);
        scan_mark(&text, "/");
        if (!scan_mark(&text, "Ss"))
            return false;
        rule->survival = scan_counts(&text);
    } else {
        bool lettered = scan_mark(&text, "Ss");
        rule->survival = scan_counts(&text);
        bool divided = scan_mark(&text, "/");
        if (lettered ? !scan_mark(&text, "Bb") : !divided)
            return false;
        rule->birth = scan_counts(&text);
    }
    return *text == '\0';
}

static bool parse_suffix(const char *text, struct rule *rule)
{
    int64_t width, height;
    rule->edges = toupper((unsigned char)*text) == 'P' ? EDGES_DEAD : EDGES_TORUS;
    if (!scan_mark(&text, "TtPp") || !scan_whole(&text, &width))
        return false;
    height = width;
    if (scan_mark(&text, ",") && !scan_whole(&text, &height))
        return false;
    if (*text || MIN(width, height) < 1 || MAX(width, height) > BOARD_SIDE_MAX)
        return false;
    rule->board = (struct size){ (int)width, (int)height };
    return true;
}

int rule_parse(const char *text, struct rule *rule, struct error *err)
{
    char bare[64] = "";
    const char *suffix = strchrnul(text, ':');
    size_t length = 0;
    for (const char *c = text; c < suffix && length < sizeof bare - 1; c++)
        if (!isspace((unsigned char)*c))
            bare[length++] = *c;

    const char *counts = bare;
    for (size_t i = 0; i < COUNT_OF(named_rules); i++)
        if (strcasecmp(bare, named_rules[i].name) == 0)
            counts = named_rules[i].rule;

    *rule = (struct rule){ 0 };
    if (length == sizeof bare - 1 || !parse_counts(counts, &rule->counts))
        return FAIL(err, -EINVAL,
                    "the rule \"%.60s\" is not supported; give a two-state rule such as B3/S23",
                    text);
    if (*suffix && !parse_suffix(suffix + 1, rule))
        return FAIL(err, -EINVAL,
                    "the topology \"%.40s\" is not supported; use :TW,H for a torus or :PW,H for "
                    "dead edges, with sides from 1 to %d",
                    suffix, BOARD_SIDE_MAX);
    return 0;
}

static char *format_counts(char *text, uint16_t counts)
{
    for (int count = 0; count <= 8; count++)
        if (counts >> count & 1)
            *text++ = (char)('0' + count);
    *text = '\0';
    return text;
}

void rule_format(struct life_rule counts, char text[RULE_TEXT_SIZE])
{
    char *end = format_counts(stpcpy(text, "B"), counts.birth);
    format_counts(stpcpy(end, "/S"), counts.survival);
}

static int parse_rule(UNUSED const struct param *param, const char *text, void *field,
                      struct error *err)
{
    return rule_parse(text, field, err);
}

const struct param_type rule_type = { .parse = parse_rule };
