/* Any text is refused with a reason, or is opening hours whose next change is a real one. The same
 * text is tried as a time. */
#include "daemon/stream/hours.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct param param = { "hours", &hours_type, .help = "" };
    struct bytes content = content_of(data, size);
    struct error err = { 0 };
    struct hours hours = { 0 };
    time_t time = 1800000000 + (time_t)size * 100003;
    if (hours_type.parse(&param, content.data, &hours, &err) == 0) {
        bool open = hours_include(&hours, time);
        time_t change = hours_next_change(&hours, time);
        REQUIRE(change > time);
        REQUIRE(change == TIME_NEVER || hours_include(&hours, change) != open);
        REQUIRE(change == TIME_NEVER || hours_include(&hours, change - 1) == open);
    } else {
        REQUIRE(*err.text);
    }
    if (time_type.parse(&param, content.data, &time, &err) == 0)
        json_decref(local_time_json(time));
    hours_type.finish(&hours);
    bytes_finish(&content);
    return 0;
}
