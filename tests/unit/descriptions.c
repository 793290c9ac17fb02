/* The parameter tables agree with each other, and with the files that show the configuration's
 * keys. tests/system/test_schema.py holds the .varlink file and the manual's tables to them. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/bytes.h"
#include "common/text.h"
#include "daemon/config.h"
#include "daemon/render/palette.h"
#include "daemon/stream/stream_keys.h"
#include "tests/unit/unit.h"

static struct bytes read_text(const char *path)
{
    struct bytes text = { 0 };
    struct error err;
    if (bytes_read_file(&text, path, MIB, &err) < 0)
        fail_msg("%s", err.text);
    return text;
}

/* Whether the text has `mention` other than as the end of a longer name. */
static bool mentions(const char *text, const char *mention)
{
    for (const char *at = text; (at = strstr(at, mention)); at++)
        if (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'))
            return true;
    return false;
}

static void only_whole_names_count_as_mentions(UNUSED void **state)
{
    assert_false(mentions("reseed = true; c_seed = 1;", "seed = "));
    assert_true(mentions("reseed = true; seed = 1;", "seed = "));
}

static void expect_names(const char *text, const struct param *table, const char *before,
                         const char *after)
{
    for (const struct param *param = table; param && param->name; param++) {
        char mention[64];
        snprintf(mention, sizeof mention, "%s%s%s", before, param->name, after);
        if (!mentions(text, mention))
            fail_msg("\"%s\" is missing", mention);
    }
}

static void expect_config_keys(const char *path, const char *before, const char *after)
{
    struct bytes text = read_text(path);
    expect_names(text.data, config_params, before, after);
    expect_names(text.data, stream_params, before, after);
    for (size_t i = 0; scene_at(i); i++) {
        expect_names(text.data, scene_at(i)->params, before, after);
        expect_names(text.data, scene_at(i)->shared_params, before, after);
    }
    bytes_finish(&text);
}

static void every_key_is_shown_and_documented(UNUSED void **state)
{
    expect_config_keys("conf/shimmer.conf", "", " = ");
    expect_config_keys("docs/configuration.md", "`", "`");
}

static void the_shown_values_are_the_defaults(UNUSED void **state)
{
    struct config shown, built_in;
    struct error err;
    assert_int_equal(config_load("conf/shimmer.conf", &shown, &err), 0);
    assert_int_equal(config_load(NULL, &built_in, &err), 0);
    assert_int_equal(shown.backend, built_in.backend);
    assert_int_equal(shown.stream_count, built_in.stream_count);
    for (size_t i = 0; i < shown.stream_count; i++) {
        const struct stream_config *a = shown.streams[i], *b = built_in.streams[i];
        assert_string_equal(a->name.text, b->name.text);
        assert_true(a->scene == b->scene && a->width == b->width && a->height == b->height &&
                    a->fps == b->fps);
        assert_memory_equal(a->settings, b->settings, a->scene->settings_bytes);
    }
    config_finish(&shown);
    config_finish(&built_in);
}

static void expect_same_file_use(const struct param *table)
{
    for (const struct param *param = table; param && param->name; param++)
        if (param_type_info(param)->file != stream_key_file(param->name).use ||
            type_file_handling(param_type_info(param)).is_image !=
                stream_key_file(param->name).is_image)
            fail_msg("%s is a file in one scene and not in another; rename one", param->name);
}

static void scenes_agree_on_which_keys_are_files(UNUSED void **state)
{
    for (size_t i = 0; scene_at(i); i++) {
        expect_same_file_use(scene_at(i)->params);
        expect_same_file_use(scene_at(i)->shared_params);
    }
}

static void the_listed_palettes_are_the_built_in_ones(UNUSED void **state)
{
    const struct param param = { "palette", &palette_type, .help = "" };
    char listed[256] = "choose from ";
    for (const char *const *name = param_choices(&param); *name; name++)
        text_append(listed, sizeof listed, name[1] ? "%s, " : "%s", *name);

    struct palette palette;
    struct error err;
    assert_int_equal(palette_type.parse(&param, "unlike-any-name", &palette, &err), -EINVAL);
    const char *built_in = strstr(err.text, "choose from ");
    assert_non_null(built_in);
    assert_string_equal(built_in, listed);
}

static void lists_are_read_in_both_syntaxes(UNUSED void **state)
{
    static const char *const good[] = { "[{\"a\": [1, 0.5]}]", " ({ a = [1, 0.5]; }) # remark" };
    static const char *const bad[] = { "", "1", "{}", "({ a = ; })", "(1); b = 2", "(1) 2", "(" };
    json_t *expected = json_pack("[{s[if]}]", "a", 1, 0.5), *list;
    struct error err;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_int_equal(param_parse_list(good[i], &list, &err), 0);
        assert_true(json_equal(list, expected));
        json_decref(list);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(param_parse_list(bad[i], &list, &err), -EINVAL);
        assert_null(list);
    }
    json_decref(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_whole_names_count_as_mentions),
        cmocka_unit_test(every_key_is_shown_and_documented),
        cmocka_unit_test(the_shown_values_are_the_defaults),
        cmocka_unit_test(scenes_agree_on_which_keys_are_files),
        cmocka_unit_test(the_listed_palettes_are_the_built_in_ones),
        cmocka_unit_test(lists_are_read_in_both_syntaxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
