#include "core/options.h"

#include "os/base.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HarnessOptions harness_options = {.device = -1, .shrink = 1};

static const char USAGE[] =
    "Usage: replay [OPTION...]\n"
    "Draws the captured frame in a window until that is closed; with no display, once.\n"
    "An event is a draw, dispatch, clear or copy, counted from 1.\n\n"
    "  --headless             open no window\n"
    "  --loop N               draw N frames, with a reset between them\n"
    "  --screenshot FILE.png  save the last frame drawn\n"
    "  --check                compare with the checksums of the reference; exit 1 on a difference\n"
    "  --stop-at EVENT        stop after that event; the picture is its own target\n"
    "  --skip LIST            leave out these events, such as 3,10-20\n"
    "  --dump DIR             write the targets, textures and buffers there\n"
    "  --device N             use that GPU, counted from 0\n"
    "  --profile              time each event, over as many frames as --loop says (default 9)\n\n"
    "For scripts:\n"
    "  --print WHAT           events, checksums, state or timings, a line each; may be repeated\n"
    "  --within MS            with timings, make fewer runs than would take longer than this\n"
    "  --pixel X,Y            print each change to that pixel of each target\n"
    "  --changes FILE         write the pixels that each event changes\n"
    "  --shrink N             with --changes, take every Nth pixel\n"
    "  --touches X,Y[,IMAGE]  print each event that covers that pixel, followed back through copies\n"
    "  --values DIR           write the exact texels that each event changes\n"
    "  --meshes FILE          write each draw's primitives, in clip space\n"
    "  --reads FILE           write the parts of buffers that the file lists\n"
    "  --draws FILE           write the uniforms, textures and vertices of each OpenGL event\n\n"
    "Example: replay --stop-at 12 --screenshot after-12.png --dump after-12\n";

static const struct option OPTIONS[] = {
    {"headless", no_argument, NULL, 'H'},
    {"loop", required_argument, NULL, 'l'},
    {"screenshot", required_argument, NULL, 's'},
    {"check", no_argument, NULL, 'c'},
    {"stop-at", required_argument, NULL, 'e'},
    {"skip", required_argument, NULL, 'k'},
    {"dump", required_argument, NULL, 'd'},
    {"device", required_argument, NULL, 'D'},
    {"profile", no_argument, NULL, 'p'},
    {"print", required_argument, NULL, 'P'},
    {"pixel", required_argument, NULL, 'x'},
    {"changes", required_argument, NULL, 'C'},
    {"shrink", required_argument, NULL, 'S'},
    {"touches", required_argument, NULL, 'T'},
    {"values", required_argument, NULL, 'V'},
    {"meshes", required_argument, NULL, 'M'},
    {"reads", required_argument, NULL, 'R'},
    {"draws", required_argument, NULL, 'W'},
    {"within", required_argument, NULL, 'w'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static struct {
    int first, last;
} * skipped;
static size_t skipped_count;

/* Reads digits and steps past them; -1 if there are none, or too many. */
static int take_number(const char **text)
{
    if (**text < '0' || **text > '9')
        return -1;
    char *end;
    long long number = strtoll(*text, &end, 10);
    *text = end;
    return number < INT_MAX ? (int)number : -1;
}

static bool take_mark(const char **text, char mark)
{
    if (**text != mark)
        return false;
    ++*text;
    return true;
}

static int whole_number(const char *option, const char *text, int least)
{
    const char *rest = text;
    int number = take_number(&rest);
    if (number < least || *rest)
        harness_fail("%s takes a whole number from %d, not '%s'", option, least, text);
    return number;
}

static void read_pixel(const char *option, const char *text, const char **image)
{
    const char *rest = text;
    if (image ? harness_options.pixel : harness_options.touches)
        harness_fail("a replay follows one pixel, so --pixel cannot go with --touches");
    harness_options.x = take_number(&rest);
    harness_options.y = take_mark(&rest, ',') ? take_number(&rest) : -1;
    bool named = image && take_mark(&rest, ',');
    if (named)
        *image = rest;
    if (harness_options.x < 0 || harness_options.y < 0 || (*rest && !named))
        harness_fail("%s takes X,Y from the top left, such as 10,20, not '%s'", option, text);
}

static void read_skip(const char *text)
{
    const char *rest = text;
    do {
        int first = take_number(&rest);
        int last = take_mark(&rest, '-') ? take_number(&rest) : first;
        if (first < 1 || last < first || (*rest && *rest != ','))
            harness_fail("--skip takes events and ranges, such as 3,10-20, not '%s'", text);
        skipped = harness_resize(skipped, (skipped_count + 1) * sizeof *skipped);
        skipped[skipped_count].first = first;
        skipped[skipped_count++].last = last;
        if (first > harness_options.skip)
            harness_options.skip = first;
    } while (take_mark(&rest, ','));
}

bool harness_options_inspect(void)
{
    const HarnessOptions *o = &harness_options;
    return o->dump || o->profile || o->changes || o->pixel || o->print_events || o->print_checksums || o->print_state ||
           o->touches || o->values || o->meshes || o->reads;
}

bool harness_options_skip(int event)
{
    for (size_t i = 0; i < skipped_count; i++)
        if (event >= skipped[i].first && event <= skipped[i].last)
            return true;
    return false;
}

static void read_print(const char *what)
{
    if (!strcmp(what, "events"))
        harness_options.print_events = true;
    else if (!strcmp(what, "checksums"))
        harness_options.print_checksums = true;
    else if (!strcmp(what, "state"))
        harness_options.print_state = true;
    else if (!strcmp(what, "timings"))
        harness_options.print_timings = harness_options.profile = true;
    else
        harness_fail("--print takes events, checksums, state or timings, not '%s'", what);
}

static void read_option(int letter, const char *value)
{
    HarnessOptions *options = &harness_options;
    switch (letter) {
    case 'H':
        options->headless = true;
        break;
    case 'l':
        options->loops = whole_number("--loop", value, 1);
        break;
    case 's':
        options->screenshot = value;
        break;
    case 'c':
        options->check = true;
        break;
    case 'e':
        options->stop_at = whole_number("--stop-at", value, 1);
        break;
    case 'k':
        read_skip(value);
        break;
    case 'd':
        options->dump = value;
        break;
    case 'D':
        options->device = whole_number("--device", value, 0);
        break;
    case 'p':
        options->profile = true;
        break;
    case 'P':
        read_print(value);
        break;
    case 'x':
        read_pixel("--pixel", value, NULL);
        options->pixel = true;
        break;
    case 'T':
        read_pixel("--touches", value, &options->touched_image);
        options->touches = true;
        break;
    case 'V':
        options->values = value;
        break;
    case 'M':
        options->meshes = value;
        break;
    case 'W':
        options->draws = value;
        options->print_state = true;
        break;
    case 'R':
        options->reads = value;
        break;
    case 'C':
        options->changes = value;
        break;
    case 'S':
        options->shrink = whole_number("--shrink", value, 1);
        break;
    case 'w':
        options->within_ms = whole_number("--within", value, 1);
        break;
    case 'h':
        fputs(USAGE, stdout);
        exit(0);
    default:
        harness_fail("see --help for the options");
    }
}

void harness_options_read(int argc, char **argv)
{
    for (int letter; (letter = getopt_long(argc, argv, "h", OPTIONS, NULL)) != -1;)
        read_option(letter, optarg);
    if (optind < argc)
        harness_fail("'%s' is not an option; see --help", argv[optind]);
    if (harness_options.check && harness_options.stop_at)
        harness_fail("--check compares the whole frame, so it cannot go with --stop-at");
}
