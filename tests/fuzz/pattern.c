/* Any bytes are a pattern whose runs lie in order within it, or are refused with a reason. */
#include "daemon/life/pattern_file.h"
#include "tests/fuzz/fuzz.h"

static void check(const struct pattern *pattern)
{
    size_t count;
    const struct run *runs = pattern_runs(pattern, &count);
    REQUIRE(MAX(pattern->size.width, pattern->size.height) <= PATTERN_SIDE_MAX);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(runs[i].x >= 0 && runs[i].x + runs[i].length <= pattern->size.width);
        REQUIRE(runs[i].y >= (i ? runs[i - 1].y : 0) && runs[i].y < pattern->size.height);
        REQUIRE(runs[i].length > 0 && runs[i].state > 0 && runs[i].state <= pattern->top_state);
    }

    struct rule rule, again;
    struct error err;
    char text[RULE_TEXT_SIZE];
    if (rule_parse(pattern->rule, &rule, &err) < 0)
        return;
    rule_format(rule.counts, text);
    REQUIRE(rule_parse(text, &again, &err) == 0 && life_rule_equal(&again.counts, &rule.counts));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size);
    struct pattern pattern = { 0 };
    struct error err = { 0 };
    if (pattern_parse(content.data, content.size, &pattern, &err) == 0)
        check(&pattern);
    else
        REQUIRE(*err.text);
    pattern_finish(&pattern);
    bytes_finish(&content);
    return 0;
}
