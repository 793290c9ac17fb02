/* Mirek's Cellebration: lines of settings such as "#RULE 345/2/4", and runs of cells after "#L". */
#include <ctype.h>
#include <stdio.h>

#include "common/number.h"
#include "common/text.h"
#include "daemon/life/formats/formats.h"

struct settings {
    /* Each ends with its line. The rules may be NULL. */
    const char *game, *rule, *golly_rule;
    int64_t width, height, wraps;
};

/* What follows the key if the line has it, or NULL. */
static const char *value_of(const char *line, const char *key)
{
    size_t length = strlen(key);
    if (strncasecmp(line, key, length) != 0 || isalpha((unsigned char)line[length]))
        return NULL;
    return line + length + strspn(line + length, " \t");
}

static bool scan_board(const char *text, struct settings *settings)
{
    return scan_whole(&text, &settings->width) && scan_mark(&text, "xX") &&
           scan_whole(&text, &settings->height) && MIN(settings->width, settings->height) > 0 &&
           MAX(settings->width, settings->height) <= BOARD_SIDE_MAX;
}

static int read_settings(struct pattern_builder *builder, struct settings *settings,
                         struct error *err)
{
    for (; *builder->at; pattern_builder_next_line(builder)) {
        const char *line = builder->at, *board = value_of(line, "#BOARD"),
                   *wrap = value_of(line, "#WRAP"), *game = value_of(line, "#GAME");
        if (board && !scan_board(board, settings))
            return pattern_builder_syntax_error(builder, "a board, as in #BOARD 300x200", err);
        if (wrap && !scan_whole(&wrap, &settings->wraps))
            return pattern_builder_syntax_error(builder, "#WRAP 0 or #WRAP 1", err);
        settings->game = game ? game : settings->game;
        settings->rule = settings->rule ? settings->rule : value_of(line, "#RULE");
        settings->golly_rule =
            settings->golly_rule ? settings->golly_rule : value_of(line, "#GOLLY");
    }
    return 0;
}

static bool is_game(const struct settings *settings, const char *name)
{
    return value_of(settings->game, name);
}

/* The rules of MCell's other games could be mistaken for ones that they are not, so the name of the
 * game stands in for them. A line "#GOLLY" gives the rule that Golly should use. */
static void set_rule(struct pattern_builder *builder, const struct settings *settings)
{
    bool known = is_game(settings, "Life") || is_game(settings, "Generations") ||
                 is_game(settings, "Larger than Life");
    const char *rule = settings->golly_rule ? settings->golly_rule
                       : !known             ? settings->game
                       : settings->rule     ? settings->rule
                                            : "B3/S23";
    char text[RULE_WRITTEN_SIZE];
    snprintf(text, sizeof text, "%s%.*s", rule == settings->game ? "MCell's " : "",
             (int)MIN(line_length(rule), sizeof text), rule);
    if (settings->width)
        text_append(text, sizeof text, ":%c%d,%d", settings->wraps ? 'T' : 'P',
                    (int)settings->width, (int)settings->height);
    pattern_builder_set_rule(builder, text, strlen(text));
}

/* Under a rule with two states, MCell's higher states are only the colours of older cells. */
static bool has_two_states(const struct pattern_builder *builder, const struct settings *settings)
{
    const char *rule = builder->pattern->rule;
    return !settings->golly_rule && (is_game(settings, "Life") || strstr(rule, ",C0,") ||
                                     strstr(rule, ",C1,") || strstr(rule, ",C2,"));
}

/* The states from 1 are A to X, then aA to aX, and so on. Returns -1 if this is no cell. */
static int scan_state(const char **text)
{
    if (scan_mark(text, ".$"))
        return 0;
    int state = **text >= 'a' && **text <= 'j' ? STATE_LETTERS * (*(*text)++ - 'a' + 1) : 0;
    if (**text < 'A' || **text > 'X')
        return -1;
    state += *(*text)++ - 'A' + 1;
    return state < LIFE_STATES_MAX ? state : -1;
}

struct cursor {
    int64_t x, y;
    int count; /* the digits so far of the next run's length */
    bool two_states;
};

static int read_cells(struct pattern_builder *builder, struct cursor *cursor, struct error *err)
{
    for (const char *text = builder->at; *text && !strchr("\r\n", *text); builder->at = text) {
        if (isdigit((unsigned char)*text) || isblank((unsigned char)*text)) {
            cursor->count =
                isblank((unsigned char)*text) ? cursor->count : 10 * cursor->count + *text - '0';
            if (cursor->count > BOARD_SIDE_MAX)
                return FAIL(err, -EINVAL, "a run is over the limit of %d cells across",
                            BOARD_SIDE_MAX);
            text++;
            continue;
        }
        bool ends_row = *text == '$';
        int count = MAX(cursor->count, 1), state = scan_state(&text);
        if (state < 0)
            return pattern_builder_syntax_error(builder, "MCell's cells, which are ., A to X and $",
                                                err);
        int r = state ? pattern_builder_add(builder, cursor->x, cursor->y, count,
                                            cursor->two_states ? 1 : state, err)
                      : 0;
        if (r < 0)
            return r;
        cursor->x = ends_row ? 0 : cursor->x + count;
        cursor->y += ends_row ? count : 0;
        cursor->count = 0;
    }
    return 0;
}

/* MCell centres a pattern on its board, and rounds towards the far edge. */
static int64_t centred_place(int64_t board, int64_t from, int64_t to)
{
    return from + (board + 1 - (to - from)) / 2 - board / 2;
}

int read_mcell(struct pattern_builder *builder, struct error *err)
{
    const char *start = builder->at;
    struct settings settings = { .game = "Life" };
    int r = read_settings(builder, &settings, err);
    if (r < 0)
        return r;
    set_rule(builder, &settings);

    struct cursor cursor = { .two_states = has_two_states(builder, &settings) };
    for (builder->at = start; *builder->at; pattern_builder_next_line(builder)) {
        const char *line = builder->at + strspn(builder->at, " \t");
        if (*line != '#' && line_length(line) > 0)
            return pattern_builder_syntax_error(builder, "a line of MCell, which starts with #",
                                                err);
        if (!value_of(line, "#L"))
            continue;
        builder->at = line + strlen("#L");
        r = read_cells(builder, &cursor, err);
        if (r < 0)
            return r;
    }
    builder->at = NULL;
    struct bounds bounds = builder->bounds;
    if (bounds_are_empty(bounds))
        return FAIL(err, -EINVAL, "the file holds no pattern");
    struct pattern *pattern = builder->pattern;
    pattern->placed = true;
    pattern->place_x = centred_place(settings.width, bounds.left, bounds.right);
    pattern->place_y = centred_place(settings.height, bounds.top, bounds.bottom);
    return 0;
}
