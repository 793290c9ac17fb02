/* Any text is a rule and a suffix that read back as they are written, or is refused. */
#include "daemon/life/rule_string.h"

#include "daemon/life/topology.h"
#include "tests/fuzz/fuzz.h"

static void check_rule(const char *text)
{
    struct life_rule rule, again;
    char written[RULE_STRING_SIZE];
    if (!rule_string_parse(text, &rule))
        return;
    rule_string_format(&rule, written);
    REQUIRE(rule_string_parse(written, &again) && life_rule_equal(&again, &rule));
}

static void check_suffix(const char *text)
{
    struct topology topology, again;
    struct error err = { 0 };
    char written[TOPOLOGY_TEXT_SIZE];
    if (topology_parse(text, &topology, &err) < 0) {
        REQUIRE(*err.text);
        return;
    }
    topology_format(&topology, written);
    REQUIRE(topology_parse(written, &again, &err) == 0 && again.edges == topology.edges &&
            size_equal(again.board, topology.board) &&
            memcmp(&again.seams, &topology.seams, sizeof again.seams) == 0);

    int width = MAX(topology.board.width, 1), height = MAX(topology.board.height, 1);
    for (int i = 0; i < 9; i++) {
        int x = (width + 1) * (i % 3) / 2 - 1, y = (height + 1) * (i / 3) / 2 - 1;
        if (life_edges_locate(&topology.seams, width, height, &x, &y))
            REQUIRE(x >= 0 && x < width && y >= 0 && y < height);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size);
    char *suffix = content.data;
    const char *rule = strsep(&suffix, ":");
    check_rule(rule);
    check_suffix(suffix ? suffix : "");
    bytes_finish(&content);
    return 0;
}
