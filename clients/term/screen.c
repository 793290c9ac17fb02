#include "clients/term/screen.h"

#include <stdio.h>
#include <unistd.h>

#define ALTERNATE_SCREEN "\033[?1049h"
#define USUAL_SCREEN "\033[?1049l"
#define HIDE_CURSOR "\033[?25l"
#define SHOW_CURSOR "\033[?25h"
#define PLAIN_TEXT "\033[0m"

void screen_borrow(struct screen *screen)
{
    if (screen->borrowed)
        return;
    screen->borrowed = true;
    screen->has_keys = tcgetattr(STDIN_FILENO, &screen->usual) == 0;
    if (screen->has_keys) {
        struct termios raw = screen->usual;
        raw.c_lflag &= ~(tcflag_t)(ECHO | ICANON | ISIG);
        raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    }
    fputs(ALTERNATE_SCREEN HIDE_CURSOR, stdout);
}

void screen_return(struct screen *screen)
{
    if (!screen->borrowed)
        return;
    screen->borrowed = false;
    fputs(PLAIN_TEXT SHOW_CURSOR USUAL_SCREEN, stdout);
    fflush(stdout);
    if (screen->has_keys)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &screen->usual);
}

char screen_key(const struct screen *screen)
{
    char keys[16];
    ssize_t count =
        screen->borrowed && screen->has_keys ? read(STDIN_FILENO, keys, sizeof keys) : 0;
    /* Arrows and function keys start as Escape does. */
    if (count <= 0 || (keys[0] == '\033' && count > 1))
        return '\0';
    return keys[0];
}
