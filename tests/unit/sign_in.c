/* The console's sessions and its slowing of guesses, over hours that a system test cannot wait. */
#include "clients/console/sessions.h"
#include "clients/console/throttle.h"
#include "common/clock.h"
#include "tests/unit/unit.h"

#define HOUR_NS (3600 * NS_PER_S)

static void a_session_lasts_while_it_is_used(UNUSED void **state)
{
    struct sessions sessions = { .lock = PTHREAD_MUTEX_INITIALIZER };
    char token[TOKEN_SIZE];
    sessions_start(&sessions, token, 0);
    assert_true(sessions_renew(&sessions, token, 11 * HOUR_NS));
    assert_true(sessions_renew(&sessions, token, 22 * HOUR_NS));
    assert_false(sessions_renew(&sessions, token, 35 * HOUR_NS));
    assert_false(sessions_renew(&sessions, "", 0));
    assert_false(sessions_renew(&sessions, NULL, 0));
}

static void a_new_session_displaces_the_one_unused_longest(UNUSED void **state)
{
    struct sessions sessions = { .lock = PTHREAD_MUTEX_INITIALIZER };
    char tokens[SESSIONS_MAX + 1][TOKEN_SIZE];
    for (int i = 0; i <= SESSIONS_MAX; i++) {
        sessions_start(&sessions, tokens[i], 2 * i);
        assert_true(sessions_renew(&sessions, tokens[0], 2 * i + 1));
    }
    for (int i = 0; i <= SESSIONS_MAX; i++)
        assert_int_equal(sessions_renew(&sessions, tokens[i], HOUR_NS), i != 1);
}

/* Guesses wrongly whenever it may, for so many seconds, and returns how often that was. */
static int count_guesses(int seconds, bool changes_address)
{
    struct throttle throttle = { 0 };
    struct in6_addr address = { 0 };
    int count = 0;
    for (int64_t now_ns = 0; now_ns < seconds * NS_PER_S; now_ns += NS_PER_S / 2) {
        address.s6_addr32[3] += changes_address;
        struct guesser *guesser = throttle_find(&throttle, &address, now_ns);
        if (guesser_wait_seconds(guesser, now_ns) > 0)
            continue;
        guesser->failures++;
        guesser->failed_ns = now_ns;
        count++;
    }
    return count;
}

static void guesses_slow_to_one_in_five_minutes(UNUSED void **state)
{
    assert_int_equal(count_guesses(5, false), 5); /* at 0, 0.5, 1, 2 and 4 s */
    assert_int_equal(count_guesses(7200, false) - count_guesses(3600, false), 12);
}

static void ever_new_addresses_gain_little(UNUSED void **state)
{
    assert_int_equal(count_guesses(3500, true),
                     THROTTLE_ADDRESSES_MAX + count_guesses(3468, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_lasts_while_it_is_used),
        cmocka_unit_test(a_new_session_displaces_the_one_unused_longest),
        cmocka_unit_test(guesses_slow_to_one_in_five_minutes),
        cmocka_unit_test(ever_new_addresses_gain_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
