#include "daemon/life/unbounded.h"

#define PLACE_MAX (INT64_C(1) << 60)
/* A few bytes of RLE can be a million cells, and each takes some time to load. */
#define RUN_CELLS_MAX (INT64_C(1) << 32)

/* What HashLife cannot do about a rule, or NULL. */
static const char *obstacle(const struct board_config *config)
{
    const struct life_rule *rule = &config->rule.counts;
    if (!life_rule_is_map(rule))
        return rule->tree ? "is a table" : "looks further than the next cell";
    if (rule_states(*rule) > 2)
        return "has more than two states";
    return life_rule_has_b0(rule) ? "has B0, which would fill all space" : NULL;
}

bool unbounded_is_allowed(const struct board_config *config, const json_t *given)
{
    return !params_has(given, "edges") && !params_has(given, "board") &&
           !topology_is_bounded(&config->suffix) && !obstacle(config);
}

static int check_run_cells(const struct pattern *pattern, struct error *err)
{
    size_t count;
    const struct run *runs = pattern_runs(pattern, &count);
    int64_t cells = 0;
    for (size_t i = 0; i < count; i++)
        cells += runs[i].length;
    if (cells <= RUN_CELLS_MAX)
        return 0;
    return REFUSE(err, "pattern",
                  "it has more than the limit of 2^32 live cells; save it as a macrocell file");
}

/* As in Golly, a pattern that names no place starts at 0,0. */
static int place_pattern(struct board_config *config, bool at_given, struct error *err)
{
    struct pattern *pattern = &config->pattern;
    pattern_restore_place(pattern);
    if (at_given || !pattern->placed) {
        pattern->place_x = config->at.x;
        pattern->place_y = config->at.y;
    }
    pattern->place_x = CLAMP(pattern->place_x, -PLACE_MAX, PLACE_MAX);
    pattern->place_y = CLAMP(pattern->place_y, -PLACE_MAX, PLACE_MAX);
    int r = at_given ? pattern_flatten(pattern, err) : 0;
    return r < 0 ? r : check_run_cells(pattern, err);
}

int unbounded_validate(struct board_config *config, const json_t *given, struct error *err)
{
    if (obstacle(config)) {
        char rule[RULE_TEXT_SIZE];
        rule_format(config->rule.counts, rule);
        return REFUSE(err, "edges", "the rule %s %s, so it needs a board; choose torus or dead",
                      rule, obstacle(config));
    }
    if (config->pattern.loaded)
        return place_pattern(config, params_has(given, "at"), err);
    return board_validate_cells(config, given, err);
}
