/* A file is made of sections, each under a title such as @TABLE. Only the first of each kind
 * counts, and of @TABLE and @TREE only whichever comes first. Any other kind is skipped. */
#include "daemon/life/tables/rule_file.h"

#include <string.h>
#include <zlib.h>

#include "common/number.h"
#include "common/rule_search.h"
#include "daemon/life/tables/sections.h"

enum { GRADIENT_NUMBERS = 6, STATE_NUMBERS = 4 };

/* The colours as the file gives them, which may be before it gives the number of states. */
struct colour_reader {
    bool seen;
    int64_t gradient[GRADIENT_NUMBERS]; /* from state 1 to the last */
    uint32_t own[LIFE_STATES_MAX];      /* 0 for a state that follows the gradient */
};

static uint32_t colour_between(const int64_t from[3], const int64_t to[3], int step, int steps)
{
    uint32_t colour = 0xff;
    for (int i = 0; i < 3; i++) {
        int64_t first = CLAMP(from[i], 0, 255), last = CLAMP(to[i], 0, 255);
        colour = colour << 8 | (uint32_t)((first * (steps - step) + last * step) / steps);
    }
    return colour;
}

/* A line is a state and its colour, or the two ends of a gradient; any words may follow. Golly
 * passes over other lines, and files rely on that. */
static void read_colours(struct section *section, struct colour_reader *colours)
{
    colours->seen = true;
    for (char *line; (line = section_next_line(section));) {
        line[strspn(line, "0123456789, \t")] = '\0';
        const char *text = line;
        int64_t numbers[GRADIENT_NUMBERS];
        int count = 0;
        for (; count < GRADIENT_NUMBERS && scan_whole(&text, &numbers[count]); count++)
            scan_mark(&text, ",");
        if (count == GRADIENT_NUMBERS) {
            memcpy(colours->gradient, numbers, sizeof numbers);
            memset(&colours->own[1], 0, sizeof colours->own - sizeof *colours->own);
        } else if (count >= STATE_NUMBERS && numbers[0] < LIFE_STATES_MAX) {
            colours->own[numbers[0]] = colour_between(&numbers[1], &numbers[1], 0, 1);
        }
    }
}

static void set_colours(struct rule_table *table, const struct colour_reader *colours)
{
    table->has_colours = true;
    table->colours[0] = colours->own[0] | OPAQUE_BLACK;
    for (int state = 1; state < table->states; state++)
        table->colours[state] = colours->own[state]
                                    ? colours->own[state]
                                    : colour_between(colours->gradient, colours->gradient + 3,
                                                     state - 1, MAX(table->states - 2, 1));
}

/* Returns what follows the title's first word if that is `word`, and otherwise NULL. */
static const char *after_title(const char *title, const char *word)
{
    size_t length = strcspn(title, " \t#");
    if (length != strlen(word) || strncasecmp(title, word, length) != 0)
        return NULL;
    return title + length + strspn(title + length, " \t");
}

/* The name goes into replies and the headers of saved patterns. */
static int read_name(struct section *section, struct rule_table *table, struct error *err)
{
    const char *name = section_next_line(section) || !section->next_title
                           ? NULL
                           : after_title(section->next_title, "@RULE");
    if (!name)
        return FAIL(err, -EINVAL, "a .rule file starts with @RULE and the rule's name");
    size_t length = strcspn(name, " \t#");
    if (!rule_name_is_valid(name, length))
        return FAIL(err, -EINVAL, "the rule's name should be 1 to %d letters, digits, _, - or +",
                    RULE_FILE_NAME_MAX);
    memcpy(table->name, name, length);
    return 0;
}

static void skip_section(struct section *section)
{
    while (section_next_line(section))
        continue;
}

static int read_sections(struct section *section, struct rule_table *table, struct error *err)
{
    struct colour_reader colours = { .gradient = { 255, 0, 0, 255, 255, 0 } }; /* as in Golly */
    int r = read_name(section, table, err);
    while (r == 0 && section->next_title) {
        if (!table->states && after_title(section->next_title, "@TABLE"))
            r = read_table_section(section, table, err);
        else if (!table->states && after_title(section->next_title, "@TREE"))
            r = read_tree_section(section, table, err);
        else if (!colours.seen && after_title(section->next_title, "@COLORS"))
            read_colours(section, &colours);
        else
            skip_section(section);
    }
    if (r == -EINVAL)
        error_prefix(err, "line %d", MAX(section->lines.number, 1));
    if (r < 0)
        return r;
    if (!table->states)
        return FAIL(err, -EINVAL, "the file has no @TABLE or @TREE, so it gives no rule");
    set_colours(table, &colours);
    uLong checksum = crc32_z(0, table->tree.places, sizeof table->tree.places);
    table->checksum = (uint32_t)crc32_z(checksum, (Bytef *)table->nodes.data, table->nodes.size);
    return 0;
}

static int read_file(const void *file_param, struct rule_table *table, struct error *err)
{
    struct section section;
    int r = lines_init(&section.lines, file_param, err);
    if (r == 0)
        r = read_sections(&section, table, err);
    lines_finish(&section.lines);
    return file_param_explain(file_param, r, err);
}

int rule_file_acquire(const char *file_param, struct rule_table **table, struct error *err)
{
    return rule_table_acquire(file_param, read_file, file_param, table, err);
}
