/* The @TABLE section: the states, neighbourhood and symmetries, then variables and transitions. */
#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "daemon/life/tables/sections.h"
#include "daemon/life/tables/transitions.h"

enum { VARIABLE_NAME_SIZE = 128 };

enum { MOORE = 1, VON_NEUMANN = 2, HEXAGONAL = 4, LINE = 8, ANY = 15 };

/* The centre comes first, and its neighbours follow clockwise. */
static const struct neighbourhood {
    const char *name;
    unsigned bit;
    enum life_neighbourhood drawn_as;
    int cells;
    uint8_t places[LIFE_TREE_DEPTH_MAX];
} neighbourhoods[] = {
    { "Moore", MOORE, LIFE_MOORE, 9, { 4, 1, 2, 5, 8, 7, 6, 3, 0 } },
    { "vonNeumann", VON_NEUMANN, LIFE_VON_NEUMANN, 5, { 4, 1, 5, 7, 3 } },
    { "hexagonal", HEXAGONAL, LIFE_HEXAGONAL, 7, { 4, 1, 5, 8, 7, 3, 0 } },
    { "oneDimensional", LINE, LIFE_MOORE, 3, { 4, 3, 5 } },
};

static const struct symmetry {
    const char *name;
    unsigned neighbourhoods;
    int turns;
    bool reflects, permutes;
} symmetries[] = {
    { "none", ANY, .turns = 1 },
    { "permute", ANY, .turns = 1, .permutes = true },
    { "reflect", LINE, .turns = 2 },
    { "reflect_horizontal", MOORE | VON_NEUMANN, .turns = 1, .reflects = true },
    { "rotate2", HEXAGONAL, .turns = 2 },
    { "rotate3", HEXAGONAL, .turns = 3 },
    { "rotate4", MOORE | VON_NEUMANN, .turns = 4 },
    { "rotate4reflect", MOORE | VON_NEUMANN, .turns = 4, .reflects = true },
    { "rotate6", HEXAGONAL, .turns = 6 },
    { "rotate6reflect", HEXAGONAL, .turns = 6, .reflects = true },
    { "rotate8", MOORE, .turns = 8 },
    { "rotate8reflect", MOORE, .turns = 8, .reflects = true },
};

struct variable {
    int set, count;
    uint8_t states[LIFE_STATES_MAX]; /* in the order in which they were written */
};

struct table_reader {
    const struct neighbourhood *neighbourhood;
    const struct symmetry *symmetry;
    bool started; /* on the variables and transitions */
    struct transitions transitions;
    struct interner names;
    struct bytes variables; /* one for each name */
};

/* One entry of a transition. */
struct entry {
    const char *name;
    const struct variable *variable; /* or NULL for a state */
    int state;
};

static int read_neighbourhood(struct table_reader *reader, const char *name, struct error *err)
{
    struct hint hint = { .typed = name };
    for (size_t i = 0; i < COUNT_OF(neighbourhoods); i++) {
        reader->neighbourhood = &neighbourhoods[i];
        reader->symmetry = NULL;
        if (strcasecmp(name, neighbourhoods[i].name) == 0)
            return 0;
        hint_offer(&hint, neighbourhoods[i].name);
    }
    return FAIL(err, -EINVAL, "there is no neighborhood \"%.40s\"; %s", name, hint_text(&hint));
}

static int read_symmetry(struct table_reader *reader, const char *name, struct error *err)
{
    if (!reader->neighbourhood)
        return FAIL(err, -EINVAL, "neighborhood must come before symmetries");
    struct hint hint = { .typed = name };
    for (size_t i = 0; i < COUNT_OF(symmetries); i++) {
        if (!(symmetries[i].neighbourhoods & reader->neighbourhood->bit))
            continue;
        reader->symmetry = &symmetries[i];
        if (strcasecmp(name, symmetries[i].name) == 0)
            return 0;
        hint_offer(&hint, symmetries[i].name);
    }
    return FAIL(err, -EINVAL, "the %s neighborhood has no symmetries \"%.40s\"; %s",
                reader->neighbourhood->name, name, hint_text(&hint));
}

static int start_transitions(struct table_reader *reader, struct error *err)
{
    if (reader->started)
        return 0;
    if (!reader->transitions.states || !reader->symmetry)
        return FAIL(err, -EINVAL, "n_states, neighborhood and symmetries must come first");
    reader->started = true;
    reader->transitions.depth = reader->neighbourhood->cells;
    reader->transitions.permutes = reader->symmetry->permutes;
    return transitions_init(&reader->transitions);
}

/* Returns the key's length, or 0 if the name is too long. */
static size_t name_key(const char *name, uint32_t key[VARIABLE_NAME_SIZE / 4])
{
    size_t length = strlen(name);
    if (length >= VARIABLE_NAME_SIZE)
        return 0;
    key[length / 4] = 0;
    memcpy(key, name, length + 1);
    return length / 4 + 1;
}

static struct variable *variable_at(const struct table_reader *reader, int number)
{
    return (struct variable *)(void *)reader->variables.data + number;
}

static int read_entry(const struct table_reader *reader, const char *word, struct entry *entry,
                      struct error *err)
{
    uint32_t key[VARIABLE_NAME_SIZE / 4];
    int number = interner_find(&reader->names, key, name_key(word, key));
    *entry = (struct entry){ word, .variable = number >= 0 ? variable_at(reader, number) : NULL };
    if (number != -ENOENT)
        return MIN(number, 0);
    if (!isdigit((unsigned char)*word))
        return FAIL(err, -EINVAL,
                    "\"%.40s\" is neither a state nor a variable; declare it with var", word);
    entry->state = section_number(word, "a state", 0, reader->transitions.states - 1, err);
    return MIN(entry->state, 0);
}

static int declare_variable(struct table_reader *reader, const char *name,
                            const struct variable *variable, struct error *err)
{
    uint32_t key[VARIABLE_NAME_SIZE / 4];
    size_t length = name_key(name, key);
    if (length == 0)
        return FAIL(err, -EINVAL, "a name has at most %d characters", VARIABLE_NAME_SIZE - 1);
    int known = reader->names.count, number = interner_add(&reader->names, key, length);
    if (number < 0)
        return number;
    if (number == known && !bytes_extend(&reader->variables, sizeof *variable))
        return -ENOMEM;
    *variable_at(reader, number) = *variable;
    return allowance_spend(reader->names.allowance, 0, sizeof *variable / sizeof *key);
}

/* "a={0,1,b}" */
static int read_variable(struct table_reader *reader, char *text, struct error *err)
{
    static const char separators[] = "={,} \t";
    char *rest;
    const char *name = strtok_r(text, separators, &rest), *word;
    struct variable variable = { 0 };
    struct state_set set = { 0 };
    while (name && (word = strtok_r(NULL, separators, &rest))) {
        struct entry entry;
        int r = read_entry(reader, word, &entry, err);
        if (r < 0)
            return r;
        int count = entry.variable ? entry.variable->count : 1;
        allowance_spend(reader->names.allowance, (size_t)count, 0);
        for (int i = 0; i < count; i++) {
            int state = entry.variable ? entry.variable->states[i] : entry.state;
            if (!state_set_has(&set, state))
                variable.states[variable.count++] = (uint8_t)state;
            state_set_add(&set, state);
        }
    }
    if (variable.count == 0)
        return FAIL(err, -EINVAL, "a variable should read like var a={0,1,2}");
    variable.set = transitions_add_set(&reader->transitions, &set);
    return variable.set < 0 ? variable.set : declare_variable(reader, name, &variable, err);
}

/* Adds a transition whose bound variables have their values, in each of its orientations. */
static int add_orientations(struct table_reader *reader, const struct entry *entries)
{
    const struct symmetry *symmetry = reader->symmetry;
    int ring = reader->neighbourhood->cells - 1, r = 0;
    uint32_t sets[LIFE_TREE_DEPTH_MAX] = { 0 }, turned[LIFE_TREE_DEPTH_MAX];
    for (int i = 0; i <= ring; i++)
        sets[i] = (uint32_t)(entries[i].variable ? entries[i].variable->set
                                                 : reader->transitions.only[entries[i].state]);
    turned[0] = sets[0];
    for (int way = 0; r == 0 && way < symmetry->turns << symmetry->reflects; way++) {
        int start = way * ring / symmetry->turns, step = way < symmetry->turns ? 1 : ring - 1;
        for (int i = 0; i < ring; i++)
            turned[1 + i] = sets[1 + (start + i * step) % ring];
        r = transitions_add(&reader->transitions, turned, entries[ring + 1].state);
    }
    return r;
}

/* Tries each value of each variable that appears more than once. Where two choices match the same
 * cells, the first wins; as in Golly, the variable whose name sorts first changes fastest. Recurses
 * once for each such variable. */
// NOLINTNEXTLINE(misc-no-recursion)
static int bind_variables(struct table_reader *reader, const struct entry *entries, int count)
{
    const struct entry *last = NULL;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < i && entries[i].variable; k++)
            if (entries[k].variable == entries[i].variable &&
                (!last || strcmp(entries[i].name, last->name) > 0))
                last = &entries[i];
    if (!last)
        return add_orientations(reader, entries);

    struct entry bound[LIFE_TREE_DEPTH_MAX + 1] = { 0 };
    int r = 0;
    for (int value = 0; r == 0 && value < last->variable->count; value++) {
        for (int i = 0; i < count; i++)
            bound[i] = entries[i].variable == last->variable
                           ? (struct entry){ .state = last->variable->states[value] }
                           : entries[i];
        allowance_spend(reader->names.allowance, (size_t)count * (size_t)count, 0);
        r = bind_variables(reader, bound, count);
    }
    return r;
}

static int check_output(struct entry *entries, int inputs, struct error *err)
{
    struct entry *output = &entries[inputs];
    for (int i = 0; i < inputs; i++)
        if (entries[i].variable == output->variable)
            return 0;
    if (output->variable && output->variable->count > 1)
        return FAIL(err, -EINVAL, "the new state \"%.40s\" is a variable that no input binds",
                    output->name);
    if (output->variable)
        output->state = output->variable->states[0];
    return 0;
}

/* "0,1,a,0,0,a", or "010001" if every state is one digit. Golly ignores anything further. */
static int read_transition(struct table_reader *reader, char *line, struct error *err)
{
    struct entry entries[LIFE_TREE_DEPTH_MAX + 1] = { 0 };
    int count = reader->neighbourhood->cells + 1;
    bool packed = reader->transitions.states <= 10 && !strchr(line, ',') &&
                  strspn(line, "0123456789") >= (size_t)count;
    char digits[COUNT_OF(entries)][2] = { 0 }, *rest;
    for (int i = 0; i < count; i++) {
        const char *word =
            packed ? memcpy(digits[i], &line[i], 1) : strtok_r(i == 0 ? line : NULL, ", \t", &rest);
        if (!word)
            return FAIL(err, -EINVAL, "a transition should have %d entries, and this has %d", count,
                        i);
        int r = read_entry(reader, word, &entries[i], err);
        if (r < 0)
            return r;
    }
    return check_output(entries, count - 1, err) < 0 ? -EINVAL
                                                     : bind_variables(reader, entries, count);
}

static int read_line(struct table_reader *reader, char *line, struct error *err)
{
    const char *states = section_value(line, "n_states");
    const char *neighbourhood = section_value(line, "neighborhood");
    const char *symmetry = section_value(line, "symmetries");
    if ((states || neighbourhood || symmetry) && reader->started)
        return FAIL(err, -EINVAL, "this must come before the variables and transitions");
    if (states) {
        reader->transitions.states = section_number(states, "n_states", 2, LIFE_STATES_MAX, err);
        return MIN(reader->transitions.states, 0);
    }
    if (neighbourhood)
        return read_neighbourhood(reader, neighbourhood, err);
    if (symmetry)
        return read_symmetry(reader, symmetry, err);
    int r = start_transitions(reader, err);
    if (r < 0)
        return r;
    return strncasecmp(line, "var", 3) == 0 && isblank((unsigned char)line[3])
               ? read_variable(reader, line + 3, err)
               : read_transition(reader, line, err);
}

static int compile(struct table_reader *reader, struct rule_table *table, struct error *err)
{
    int r = start_transitions(reader, err);
    if (r < 0)
        return r;
    table->states = reader->transitions.states;
    table->neighbourhood = reader->neighbourhood->drawn_as;
    table->tree.depth = reader->neighbourhood->cells;
    memcpy(table->tree.places, reader->neighbourhood->places, sizeof table->tree.places);
    return transitions_compile(&reader->transitions, table);
}

int read_table_section(struct section *section, struct rule_table *table, struct error *err)
{
    struct allowance allowance = ALLOWANCE_FULL;
    struct table_reader reader = { .transitions.allowance = &allowance, .names = { &allowance } };
    int r = 0;
    for (char *line; r == 0 && (line = section_next_line(section));)
        r = read_line(&reader, line, err);
    if (r == 0)
        r = compile(&reader, table, err);
    transitions_finish(&reader.transitions);
    interner_finish(&reader.names);
    bytes_finish(&reader.variables);
    if (r == -E2BIG)
        return FAIL(err, -EINVAL,
                    "the table is too complex to compile; use fewer states or bound variables, or "
                    "give the rule as a @TREE");
    return r == -ENOMEM ? FAIL_MEMORY(err) : r;
}
