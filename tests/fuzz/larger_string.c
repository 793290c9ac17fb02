/* Any text is a rule of Larger than Life that reads back as it is written, or is refused with a
 * reason. */
#include "daemon/life/larger_string.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bytes content = content_of(data, size);
    struct life_rule rule, again;
    struct error err = { 0 };
    char text[RULE_STRING_SIZE];
    if (larger_string_parse(content.data, &rule, &err) == 0) {
        larger_string_format(&rule, text);
        REQUIRE(larger_string_is_meant(content.data) && larger_string_is_meant(text));
        REQUIRE(larger_string_parse(text, &again, &err) == 0 && life_rule_equal(&rule, &again));
    } else {
        REQUIRE(*err.text);
    }
    bytes_finish(&content);
    return 0;
}
