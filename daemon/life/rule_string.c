#include "daemon/life/rule_string.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/base.h"
#include "common/number.h"

/* The bits of a block. */
enum { NW = 256, N = 128, NE = 64, W = 32, E = 8, SW = 4, S = 2, SE = 1 };
enum { NEIGHBOURS = (LIFE_BLOCKS - 1) & ~LIFE_BLOCK_CENTRE, LETTERS_MAX = 13 };

static const struct {
    unsigned neighbours;
    const char *suffix;
} neighbourhoods[] = {
    [LIFE_MOORE] = { NEIGHBOURS, "" },
    [LIFE_HEXAGONAL] = { NEIGHBOURS & ~(NE | SW), "H" },
    [LIFE_VON_NEUMANN] = { N | W | E | S, "V" },
};

/* Alan Hensel's letters for the ways to arrange up to four neighbours, each with one of its turns
 * and reflections. More than four are named after the places that they leave empty. */
static const struct {
    const char *letters;
    unsigned arrangements[LETTERS_MAX];
} hensel[] = {
    { "", { 0 } },
    { "ce", { NW, N } },
    { "aceikn", { NW | N, NW | NE, N | W, N | S, N | SE, NW | SE } },
    { "aceijknqry",
      { NW | N | W, NW | NE | SW, N | W | E, NW | N | NE, N | NE | W, N | W | SE, NW | NE | W,
        N | NE | SW, NW | W | E, NW | E | SW } },
    { "aceijknqrtwyz",
      { NW | N | NE | W, NW | NE | SW | SE, N | W | E | S, NW | NE | W | E, N | W | E | SW,
        NW | N | E | SW, NW | N | NE | SW, N | NE | E | SW, NW | N | W | E, NW | W | E | SW,
        N | NE | W | SW, NW | NE | E | SW, NE | W | E | SW } },
};

static const char base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static const char *letters_of(int count)
{
    return hensel[MIN(count, 8 - count)].letters;
}

/* The count 0 and the count 8 have one arrangement, which has no letter. */
static unsigned all_arrangements(int count)
{
    return (1U << MAX(strlen(letters_of(count)), 1)) - 1;
}

/* One of the eight symmetries of a square: its bits flip x, flip y and exchange the two. */
static unsigned transform(unsigned block, int symmetry)
{
    unsigned result = 0;
    for (int cell = 0; cell < 9; cell++) {
        int x = symmetry & 1 ? 2 - cell % 3 : cell % 3, y = symmetry & 2 ? 2 - cell / 3 : cell / 3;
        result |= (block >> cell & 1) << (symmetry & 4 ? 3 * x + y : 3 * y + x);
    }
    return result;
}

/* The place in letters_of() of the letter for a block's neighbours. */
static int arrangement_of(unsigned block)
{
    unsigned few = (__builtin_popcount(block & NEIGHBOURS) > 4 ? ~block : block) & NEIGHBOURS;
    const unsigned *known = hensel[__builtin_popcount(few)].arrangements;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        unsigned turned = transform(few, symmetry);
        for (int i = 0; i < LETTERS_MAX; i++)
            if (known[i] == turned)
                return i;
    }
    __builtin_unreachable();
}

static int count_of(unsigned block, enum life_neighbourhood neighbourhood)
{
    return __builtin_popcount(block & neighbourhoods[neighbourhood].neighbours);
}

/* The births or the survivals of a rule: for each count, a bit for each of its arrangements. */
struct conditions {
    unsigned arrangements[9];
};

static void set_next(struct life_rule *rule, unsigned block, bool alive)
{
    rule->map[block / 32] |= (uint32_t)alive << block % 32;
}

/* Turns a map into counts if they say the same, since counts run faster. */
static void simplify(struct life_rule *rule)
{
    struct life_rule counted = { .dying_states = rule->dying_states, .notation = rule->notation };
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        *(block & LIFE_BLOCK_CENTRE ? &counted.survival : &counted.birth) |=
            (uint16_t)(life_rule_next(rule, block) << count_of(block, LIFE_MOORE));
    if (life_rule_equal(rule, &counted))
        *rule = counted;
}

static bool is_last_number(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits + strspn(text + digits, "HhVv")] == '\0';
}

/* Finds a C that gives the states, though it stands where Hensel's letter c could. That is a
 * capital before the last number, as in B2S345C4. A small one counts if it is the rule's only such
 * letter, and the digits round it do not rise as counts do: b2s345c4, but not b3s23c4. */
static const char *find_states_mark(const char *text)
{
    const char *mark = strrchr(text, 'C');
    if (mark && is_last_number(mark + 1))
        return mark;
    mark = strpbrk(text, "-aceijknqrtwyz");
    if (!mark || mark == text || *mark != 'c' || !is_last_number(mark + 1))
        return NULL;
    char before = mark[-1];
    for (const char *digit = mark + 1; isdigit((unsigned char)*digit); before = *digit++)
        if (*digit <= before || *digit == '9')
            return mark;
    return NULL;
}

static unsigned scan_letters(const char **text, int count, const char *states_mark)
{
    const char *letters = letters_of(count), *found;
    unsigned chosen = 0;
    for (; **text && *text != states_mark &&
           (found = strchr(letters, tolower((unsigned char)**text)));
         ++*text)
        chosen |= 1U << (found - letters);
    return chosen;
}

static struct conditions scan_conditions(const char **text, const char *states_mark)
{
    struct conditions conditions = { 0 };
    while (**text >= '0' && **text <= '8') {
        int count = *(*text)++ - '0';
        bool except = scan_mark(text, "-");
        unsigned chosen = scan_letters(text, count, states_mark);
        conditions.arrangements[count] |=
            except || !chosen ? all_arrangements(count) & ~chosen : chosen;
    }
    return conditions;
}

static bool scan_states(const char **text, struct life_rule *rule)
{
    int states = 0;
    for (; isdigit((unsigned char)**text) && states <= LIFE_STATES_MAX; ++*text)
        states = 10 * states + **text - '0';
    rule->dying_states = (uint16_t)(states - 2);
    return states >= 2 && states <= LIFE_STATES_MAX;
}

/* Only the Moore neighbourhood has letters, and no count can exceed the number of neighbours. */
static bool suits(const struct conditions *conditions, enum life_neighbourhood neighbourhood)
{
    for (int count = 0; count <= 8 && neighbourhood != LIFE_MOORE; count++) {
        unsigned chosen = conditions->arrangements[count];
        if (chosen &&
            (chosen != all_arrangements(count) || count > count_of(NEIGHBOURS, neighbourhood)))
            return false;
    }
    return true;
}

/* The parts of a rule, in the order that they have when they lack their letters. */
enum part { SURVIVAL, BIRTH, STATES, PARTS };

/* A part with no letter is the first that has not been given. Returns PARTS if there is none. */
static enum part scan_part(const char **text, bool separated, const bool given[PARTS])
{
    static const char *const marks[PARTS] = { "Ss", "Bb", "CcGg" };
    for (enum part part = SURVIVAL; part < PARTS; part++)
        if (scan_mark(text, marks[part]))
            return given[part] ? PARTS : part;
    enum part part = SURVIVAL;
    while (part < PARTS && (given[part] || !separated))
        part++;
    return part;
}

static bool parse_conditions(const char *text, struct life_rule *rule)
{
    struct conditions conditions[STATES] = { 0 };
    bool given[PARTS] = { false }, lettered = tolower((unsigned char)*text) == 's',
         separated = true;
    const char *states_mark = find_states_mark(text);
    do {
        enum part part = scan_part(&text, separated, given);
        if (part == PARTS || (part == STATES && !scan_states(&text, rule)))
            return false;
        if (part != STATES)
            conditions[part] = scan_conditions(&text, states_mark);
        given[part] = true;
        separated = scan_mark(&text, "/_");
    } while (*text && !strchr("HhVv", *text));

    rule->neighbourhood = scan_mark(&text, "Hh")   ? LIFE_HEXAGONAL
                          : scan_mark(&text, "Vv") ? LIFE_VON_NEUMANN
                                                   : LIFE_MOORE;
    for (unsigned block = 0; block < LIFE_BLOCKS; block++) {
        const struct conditions *own = &conditions[block & LIFE_BLOCK_CENTRE ? SURVIVAL : BIRTH];
        int arrangement = rule->neighbourhood == LIFE_MOORE ? arrangement_of(block) : 0;
        set_next(rule, block,
                 own->arrangements[count_of(block, rule->neighbourhood)] >> arrangement & 1);
    }
    /* A bare number is no rule. */
    bool whole = given[BIRTH] || (given[SURVIVAL] && (separated || lettered));
    return *text == '\0' && whole && suits(&conditions[BIRTH], rule->neighbourhood) &&
           suits(&conditions[SURVIVAL], rule->neighbourhood);
}

/* The cells that a MAP string reads. It has a bit for each of their combinations. */
static unsigned map_cells(enum life_neighbourhood neighbourhood)
{
    return neighbourhoods[neighbourhood].neighbours | LIFE_BLOCK_CENTRE;
}

static size_t map_length(enum life_neighbourhood neighbourhood)
{
    return DIVIDE_UP((size_t)1 << __builtin_popcount(map_cells(neighbourhood)), 6);
}

/* The place of a block's bit in a MAP string. Golly reads the rows of a hexagonal block from the
 * bottom up, unless the string ends with a number of states. */
static unsigned map_index(unsigned block, enum life_neighbourhood neighbourhood, bool generations)
{
    bool upwards = neighbourhood == LIFE_HEXAGONAL && !generations;
    unsigned index = 0;
    for (int i = 0; i < 9; i++) {
        unsigned cell = NW >> (upwards ? 6 - i / 3 * 3 + i % 3 : i);
        if (map_cells(neighbourhood) & cell)
            index = index << 1 | !!(block & cell);
    }
    return index;
}

/* A slash is also a digit of base64, so the length tells where the number of states starts. */
static bool parse_map(const char *digits, enum life_neighbourhood neighbourhood,
                      struct life_rule *rule)
{
    if (strspn(digits, base64) < map_length(neighbourhood))
        return false;
    *rule = (struct life_rule){ .mapped = true,
                                .neighbourhood = neighbourhood,
                                .notation = LIFE_NOTATION_MAP };
    const char *rest = digits + map_length(neighbourhood);
    rest += strncmp(rest, "==", 2) == 0 ? 2 : 0;
    bool generations = scan_mark(&rest, "/");
    for (unsigned block = 0; block < LIFE_BLOCKS; block++) {
        unsigned index = map_index(block, neighbourhood, generations);
        set_next(rule, block, (strchr(base64, digits[index / 6]) - base64) >> (5 - index % 6) & 1);
    }
    return (!generations || scan_states(&rest, rule)) && *rest == '\0';
}

/* Each row is the next generation of the one-dimensional row above it, and no cell dies. */
static bool parse_wolfram(const char *text, struct life_rule *rule)
{
    int64_t number;
    if (!isdigit((unsigned char)*text) || !scan_whole(&text, &number) || *text || number > 254 ||
        number % 2)
        return false;
    rule->notation = LIFE_NOTATION_WOLFRAM;
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        set_next(rule, block, block & LIFE_BLOCK_CENTRE || number >> block / NE & 1);
    return true;
}

bool rule_string_parse(const char *text, struct life_rule *rule)
{
    *rule = (struct life_rule){ .mapped = true };
    bool known;
    if (strncasecmp(text, "MAP", 3) == 0)
        known = parse_map(text + 3, LIFE_MOORE, rule) ||
                parse_map(text + 3, LIFE_HEXAGONAL, rule) ||
                parse_map(text + 3, LIFE_VON_NEUMANN, rule);
    else if (scan_mark(&text, "Ww"))
        known = parse_wolfram(text, rule);
    else
        known = parse_conditions(text, rule);
    simplify(rule);
    return known;
}

/* The shorter of the letters that are chosen, and a minus sign with those that are not. */
static char *format_letters(char *text, int count, unsigned chosen)
{
    unsigned others = all_arrangements(count) & ~chosen;
    if (!others)
        return text;
    if (__builtin_popcount(others) + 1 < __builtin_popcount(chosen)) {
        *text++ = '-';
        chosen = others;
    }
    for (const char *letter = letters_of(count); *letter; letter++, chosen >>= 1)
        if (chosen & 1)
            *text++ = *letter;
    return text;
}

static char *format_conditions(char *text, const struct life_rule *rule, unsigned centre)
{
    struct conditions conditions = { 0 };
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        if ((block & LIFE_BLOCK_CENTRE) == centre && life_rule_next(rule, block))
            conditions.arrangements[count_of(block, rule->neighbourhood)] |=
                1U << arrangement_of(block);
    for (int count = 0; count <= 8; count++) {
        if (!conditions.arrangements[count])
            continue;
        *text++ = (char)('0' + count);
        if (rule->neighbourhood == LIFE_MOORE)
            text = format_letters(text, count, conditions.arrangements[count]);
    }
    return text;
}

static char *format_map(char *text, const struct life_rule *rule)
{
    uint8_t digits[RULE_STRING_SIZE] = { 0 };
    for (unsigned block = 0; block < LIFE_BLOCKS; block++) {
        unsigned index = map_index(block, rule->neighbourhood, rule->dying_states);
        digits[index / 6] |= (uint8_t)(life_rule_next(rule, block) << (5 - index % 6));
    }
    for (size_t i = 0; i < map_length(rule->neighbourhood); i++)
        *text++ = base64[digits[i]];
    return text;
}

static void format_wolfram(char text[RULE_STRING_SIZE], const struct life_rule *rule)
{
    int number = 0;
    for (unsigned above = 0; above < 8; above++)
        number |= life_rule_next(rule, above * NE) << above;
    snprintf(text, RULE_STRING_SIZE, "W%d", number);
}

void rule_string_format(const struct life_rule *rule, char text[RULE_STRING_SIZE])
{
    if (rule->notation == LIFE_NOTATION_WOLFRAM) {
        format_wolfram(text, rule);
        return;
    }
    bool map = rule->notation == LIFE_NOTATION_MAP;
    if (map) {
        text = format_map(stpcpy(text, "MAP"), rule);
    } else if (rule->dying_states) {
        text = format_conditions(text, rule, LIFE_BLOCK_CENTRE);
        text = format_conditions(stpcpy(text, "/"), rule, 0);
    } else {
        text = format_conditions(stpcpy(text, "B"), rule, 0);
        text = format_conditions(stpcpy(text, "/S"), rule, LIFE_BLOCK_CENTRE);
    }
    if (rule->dying_states)
        text += snprintf(text, sizeof "/256", "/%d", MIN(2 + rule->dying_states, LIFE_STATES_MAX));
    stpcpy(text, map ? "" : neighbourhoods[rule->neighbourhood].suffix);
}
