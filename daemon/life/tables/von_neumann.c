/* Signals run along arrows, which are ordinary or special. A signal into empty space starts a new
 * cell, and the signals that follow choose what it becomes. Confluent cells delay, split and AND
 * signals. Nobili's rule lets two signals cross in one, and Hutton's also lets a plain line of
 * arrows build. The states are numbered as in Golly. */
#include "daemon/life/tables/von_neumann.h"

#include <stdio.h>
#include <string.h>

#include "daemon/life/tables/tree_builder.h"

enum variant { VON_NEUMANN, NOBILI, HUTTON, VARIANTS };

static const char *const names[VARIANTS][2] = { { "JvN29", "JvN-29" },
                                                { "Nobili32", "JvN-32" },
                                                { "Hutton32", "modJvN-32" } };

enum direction { EAST, NORTH, WEST, SOUTH, DIRECTIONS };

enum {
    GROUND,
    /* The states of a cell that is being built, named by the signals that it has had. */
    S,
    S0,
    S1,
    S00,
    S01,
    S10,
    S11,
    S000,
    /* Add a direction to these, and EXCITED for an arrow that carries a signal. */
    ORDINARY,
    EXCITED = DIRECTIONS,
    SPECIAL = ORDINARY + 2 * DIRECTIONS,
    /* Add PENDING to this for a signal that has just come in, and SENDING for one that is due out.
     */
    CONFLUENT = SPECIAL + 2 * DIRECTIONS,
    PENDING = 1,
    SENDING = 2,
    /* A crossing is this plus the axes that carry a signal. */
    BEFORE_CROSSINGS = CONFLUENT + PENDING + SENDING,
    ACROSS = 1,
    UPRIGHT = 2,
    BOTH_AXES = ACROSS | UPRIGHT,
};

/* What a cell has seen of its neighbours. It fits in a summary. */
struct view {
    unsigned state : 5;
    /* Under Hutton's rule: what an arrow points at, or the excited arrow that builds a cell. */
    unsigned partner : 5;
    unsigned arrows_in : 3, has_gap : 1; /* likewise; a gap is a neighbour that is no arrow */

    unsigned inputs : 2, signals : 2; /* the axes of the ordinary arrows that point here */
    unsigned outputs : 2;             /* those of the arrows that do not point here */
    unsigned quiet_input : 1, special_signal : 1;
    /* These leave out the neighbour that an arrow points at. */
    unsigned fed_ordinary : 1, fed_special : 1, fed_confluent : 1;
};

union summary {
    struct view view;
    int number;
};

static bool is_arrow(int state)
{
    return state >= ORDINARY && state < CONFLUENT;
}

static bool is_ordinary(int state)
{
    return state >= ORDINARY && state < SPECIAL;
}

static bool is_excited(int arrow)
{
    return (arrow - ORDINARY) & EXCITED;
}

static int heading(int arrow, int left_turns)
{
    return (arrow - ORDINARY + left_turns) % DIRECTIONS;
}

static int calmed(int arrow)
{
    return is_excited(arrow) ? arrow - EXCITED : arrow;
}

static unsigned axis_of(int direction)
{
    return direction % 2 ? UPRIGHT : ACROSS;
}

static bool sends(int confluent, unsigned axis)
{
    return confluent > BEFORE_CROSSINGS ? (unsigned)(confluent - BEFORE_CROSSINGS) & axis
                                        : (confluent - CONFLUENT) & SENDING;
}

static void see_neighbour(struct view *view, int side, int state)
{
    bool ahead = is_arrow(view->state) && heading(view->state, 0) == side;
    unsigned axis = axis_of(side) & BOTH_AXES;
    if (!is_arrow(state)) {
        view->fed_confluent |= state >= CONFLUENT && !ahead && sends(state, axis);
    } else if (heading(state, 2) != side) {
        view->outputs |= axis & BOTH_AXES;
    } else if (is_ordinary(state)) {
        view->inputs |= axis & BOTH_AXES;
        view->signals |= (is_excited(state) ? axis : 0) & BOTH_AXES;
        view->quiet_input |= !is_excited(state);
        view->fed_ordinary |= is_excited(state) && !ahead;
    } else if (is_excited(state)) {
        view->special_signal = true;
        view->fed_special |= !ahead;
    }
}

static void see_as_hutton(struct view *view, int side, int state)
{
    bool points_here = is_arrow(state) && heading(state, 2) == side;
    if (view->state == CONFLUENT) {
        view->arrows_in = (view->arrows_in + points_here) & 7;
        view->has_gap |= !is_arrow(state);
    } else if (is_arrow(view->state) && heading(view->state, 0) == side) {
        /* Of the finished cells, only a calm special arrow is told apart. */
        bool calm_special = state >= SPECIAL && state < SPECIAL + EXCITED;
        view->partner = (unsigned)(calm_special ? SPECIAL : MIN(state, ORDINARY)) & 31;
    } else if (view->state < ORDINARY && !view->partner && points_here && is_excited(state)) {
        view->partner = (unsigned)state & 31;
    }
}

static int next_crossing(struct view view)
{
    return view.signals ? BEFORE_CROSSINGS + view.signals : CONFLUENT;
}

static int next_confluent(struct view view, int state)
{
    return CONFLUENT + ((state - CONFLUENT) & PENDING ? SENDING : 0) +
           (view.signals && !view.quiet_input ? PENDING : 0);
}

static int next_classic(struct view view, enum variant variant)
{
    static const uint8_t built[] = { ORDINARY + WEST, ORDINARY + SOUTH, SPECIAL + EAST,
                                     SPECIAL + NORTH, SPECIAL + WEST,   SPECIAL + SOUTH,
                                     CONFLUENT,       ORDINARY + EAST,  ORDINARY + NORTH };
    int state = view.state;
    if (state < ORDINARY) {
        int code = 2 * state + (view.signals || view.special_signal);
        return code < ORDINARY ? code : built[code - ORDINARY];
    }
    if (is_arrow(state) && !is_ordinary(state) ? view.signals : view.special_signal)
        return GROUND;
    if (is_arrow(state))
        return calmed(state) +
               (view.fed_ordinary || view.fed_special || view.fed_confluent ? EXCITED : 0);
    if (variant == NOBILI && view.inputs == BOTH_AXES && view.outputs == BOTH_AXES)
        return next_crossing(view);
    state = state > BEFORE_CROSSINGS ? CONFLUENT : state;
    /* Under Nobili's rule, a cell with nowhere to send a signal stores it. */
    bool stores = variant == NOBILI && !view.outputs && !(view.signals && !view.quiet_input);
    return stores ? state : next_confluent(view, state);
}

/* A new arrow's direction is relative to that of the arrow which builds it. */
static int next_hutton_built(struct view view)
{
    static const struct {
        uint8_t kind, left_turns;
    } built[] = { { ORDINARY, 2 },  { ORDINARY, 3 }, { SPECIAL, 0 },
                  { SPECIAL, 1 },   { SPECIAL, 2 },  { SPECIAL, 3 },
                  { CONFLUENT, 0 }, { ORDINARY, 0 }, { ORDINARY, 1 } };
    /* The definition leaves open what becomes of S01 and later states with no builder, and of S01
     * with two. These are the states that Golly gives. */
    static const uint8_t abandoned[] = { S11, SPECIAL + EAST, ORDINARY + EXCITED + WEST, S000 };
    int code = 2 * view.state + (view.signals != 0), builder = view.partner;
    if (code == GROUND && view.special_signal)
        return ORDINARY + heading(builder, 0);
    if (code < ORDINARY)
        return code;
    if (!builder)
        return abandoned[view.state - S01];
    int kind = built[code - ORDINARY].kind;
    if (code == 2 * S01 + 1 && !is_ordinary(builder))
        kind = CONFLUENT;
    else if (kind == CONFLUENT)
        return CONFLUENT;
    return kind + heading(builder, built[code - ORDINARY].left_turns);
}

/* While it builds, the last arrow of a line stays excited so that the new cell can see it. It shows
 * a 1 as an ordinary arrow, and a 0 as a special one. */
static int next_hutton_ordinary(struct view view)
{
    int target = view.partner, arrow = calmed(view.state);
    bool excited = is_excited(view.state), fed = view.fed_ordinary || view.fed_confluent;
    bool ends_in_arrow = target == S000 || target == (excited ? S00 : S01) || target == SPECIAL;
    if (view.special_signal || (fed && ends_in_arrow))
        return GROUND;
    if (excited && target == S11)
        return fed ? S : GROUND;
    if (fed)
        return arrow + EXCITED;
    return excited && target <= S1 ? SPECIAL + EXCITED + heading(arrow, 0) : arrow;
}

static int next_hutton_special(struct view view)
{
    int target = view.partner, arrow = calmed(view.state), ordinary = ORDINARY + heading(arrow, 0);
    bool excited = is_excited(view.state);
    if (excited && target >= S && target <= S000 && view.inputs) {
        if (target <= S00)
            return view.signals ? ordinary + EXCITED : arrow + EXCITED;
        return view.signals ? GROUND : ordinary;
    }
    if (excited && target == GROUND)
        return view.fed_special ? arrow + EXCITED : arrow;
    if (view.signals)
        return GROUND;
    return view.fed_special || view.fed_confluent ? arrow + EXCITED : arrow;
}

static int next_hutton(struct view view)
{
    if (view.state < ORDINARY)
        return next_hutton_built(view);
    if (is_arrow(view.state))
        return is_ordinary(view.state) ? next_hutton_ordinary(view) : next_hutton_special(view);
    if (view.special_signal)
        return GROUND;
    bool crosses = view.state > BEFORE_CROSSINGS || (view.arrows_in == 2 && !view.has_gap);
    return crosses ? next_crossing(view) : next_confluent(view, view.state);
}

/* After the centre, the neighbours are read in the order in which they take precedence as builders.
 */
static int read_cell(void *context, int level, int number, int state)
{
    enum variant variant = *(enum variant *)context;
    union summary summary = { .number = number };
    if (level == 0) {
        summary.view.state = (unsigned)state & 31;
        return summary.number;
    }
    int side = (WEST + level - 1) % DIRECTIONS;
    see_neighbour(&summary.view, side, state);
    if (variant == HUTTON)
        see_as_hutton(&summary.view, side, state);
    if (level < DIRECTIONS)
        return summary.number;
    return variant == HUTTON ? next_hutton(summary.view) : next_classic(summary.view, variant);
}

static uint32_t colour_of(int state)
{
    if (state < ORDINARY)
        return state == GROUND ? OPAQUE_BLACK : 0xffff5a3c;
    if (is_ordinary(state))
        return is_excited(state) ? 0xff5cf2a0 : 0xff2f4fc0;
    if (is_arrow(state))
        return is_excited(state) ? 0xffff8ce6 : 0xffa02848;
    return state == CONFLUENT ? 0xffb08c20 : 0xfffff078;
}

static int make_table(const void *context, struct rule_table *table, struct error *err)
{
    enum variant variant = *(const enum variant *)context;
    snprintf(table->name, sizeof table->name, "%s", names[variant][0]);
    table->states = BEFORE_CROSSINGS + 1 + (variant == VON_NEUMANN ? 0 : BOTH_AXES);
    table->neighbourhood = LIFE_VON_NEUMANN;
    table->tree = (struct life_tree){ .depth = 1 + DIRECTIONS, .places = { 4, 3, 7, 5, 1 } };
    table->has_colours = true;
    for (int state = 0; state < table->states; state++)
        table->colours[state] = colour_of(state);
    struct tree_source source = { read_cell, .context = &variant };
    return tree_build(table, &source, &ALLOWANCE_FULL) < 0 ? FAIL_MEMORY(err) : 0;
}

int von_neumann_acquire(const char *name, struct rule_table **table, struct error *err)
{
    *table = NULL;
    for (enum variant variant = 0; variant < VARIANTS; variant++)
        if (strcasecmp(name, names[variant][0]) == 0 || strcasecmp(name, names[variant][1]) == 0)
            return rule_table_acquire(names[variant][0], make_table, &variant, table, err);
    return 0;
}
