#include "gpu/life/ptx.h"

#include <stdio.h>
#include <stdlib.h>

#define ENTRY_START ".visible .entry "
#define ENTRY_END "\n}\n"
#define MADE_UP "// shimmer."

enum { OUTPUTS = 1 + LIFE_AGE_DIGITS_MAX };

/* An instruction's words: its name, and then its registers. */
struct instruction {
    struct {
        const char *text;
        int length;
    } words[1 + OUTPUTS + NETWORK_INPUTS];
};

/* Returns what follows the instruction. */
static const char *split(const char *text, struct instruction *instruction)
{
    for (size_t i = 0; i < COUNT_OF(instruction->words); i++) {
        text += strspn(text, " ");
        instruction->words[i].text = text;
        instruction->words[i].length = (int)strcspn(text, " ;");
        text += instruction->words[i].length;
    }
    return text + 1;
}

static void write_word(FILE *out, const struct instruction *instruction, int index)
{
    fprintf(out, "%.*s", instruction->words[index].length, instruction->words[index].text);
}

static void write_signal(FILE *out, const struct instruction *instruction, int signal)
{
    fputs(", ", out);
    if (signal < NETWORK_INPUTS)
        write_word(out, instruction, 1 + OUTPUTS + signal);
    else
        fprintf(out, "gate%d", signal - NETWORK_INPUTS);
}

static void write_rule(FILE *out, const struct instruction *instruction,
                       const struct network *network)
{
    fprintf(out, "{\n.reg .b32 gate<%d>;\n", network->gate_count);
    for (int gate = 0; gate < network->gate_count; gate++) {
        fprintf(out, "lop3.b32 gate%d", gate);
        for (int i = 0; i < 3; i++)
            write_signal(out, instruction, network->gates[gate].inputs[i]);
        fprintf(out, ", %d;\n", network->gates[gate].table);
    }
    for (int plane = 0; plane < OUTPUTS; plane++) {
        fputs("mov.b32 ", out);
        write_word(out, instruction, 1 + plane);
        if (plane <= network->digits)
            write_signal(out, instruction, network->outputs[plane]);
        else
            fputs(", 0", out);
        fputs(";\n", out);
    }
    fputs("}", out);
}

static bool is_called(const struct instruction *instruction, const char *name)
{
    return strncmp(instruction->words[0].text, name, strlen(name)) == 0;
}

static void write_kernel(FILE *out, const char *text, const char *end,
                         const struct network *network, bool only_sums)
{
    for (const char *found; (found = strstr(text, MADE_UP)) && found < end;) {
        fwrite(text, 1, (size_t)(found - text), out);
        struct instruction instruction;
        text = split(found + strlen(MADE_UP), &instruction);
        if (is_called(&instruction, "rule")) {
            write_rule(out, &instruction, network);
        } else {
            fputs("mov.b32 ", out);
            write_word(out, &instruction, 1);
            fprintf(out, ", %d;",
                    is_called(&instruction, "sums") ? only_sums : 1 + network->digits);
        }
    }
    fwrite(text, 1, (size_t)(end - text), out);
}

char *ptx_for_network(const char *template_text, const char *entry, const struct network *network,
                      bool only_sums)
{
    char heading[96];
    snprintf(heading, sizeof heading, ENTRY_START "%s(", entry);
    const char *start = strstr(template_text, heading);
    const char *end = start ? strstr(start, ENTRY_END) : NULL;
    char *text = NULL;
    size_t size;
    FILE *out = end ? open_memstream(&text, &size) : NULL;
    if (!out)
        return NULL;

    /* What comes before the first kernel declares what they all use. */
    fwrite(template_text, 1, (size_t)(strstr(template_text, ENTRY_START) - template_text), out);
    write_kernel(out, start, end + strlen(ENTRY_END), network, only_sums);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}
