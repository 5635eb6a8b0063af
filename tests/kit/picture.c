/* Answers the shell tests' questions about PNG files. All but `texel` ignore alpha.
 *
 *   picture differing A B [X Y WIDTH HEIGHT]   how many pixels differ, leaving out that rectangle
 *   picture distance A B                       the most levels by which a channel differs
 *   picture line A WIDTH HEIGHT X Y LENGTH     writes a black picture with a white line, rightwards from that pixel
 *   picture pixel A X Y                        its red, green and blue, counted from the top left
 *   picture says A TEXT                        exit 1 unless it has just that, in the HUD's font
 *   picture size A
 *   picture varied A                           exit 1 if it is all one colour
 *   picture texel A X Y                        of a dump: with alpha, and from the float maps beside A if it has any */
#include <math.h>
#include <stb_easy_font.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Picture {
    int width, height;
    unsigned char *pixels;
} Picture;

static _Noreturn void refuse(const char *path, const char *why)
{
    fprintf(stderr, "%s: %s\n", path, why);
    exit(2);
}

static Picture load(const char *path)
{
    Picture picture;
    picture.pixels = stbi_load(path, &picture.width, &picture.height, NULL, 3);
    if (!picture.pixels)
        refuse(path, stbi_failure_reason());
    return picture;
}

static const unsigned char *pixel(const Picture *picture, int x, int y)
{
    return picture->pixels + ((size_t)y * picture->width + x) * 3;
}

static int number(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

static Picture load_like(const Picture *other, const char *path)
{
    Picture picture = load(path);
    if (other->width != picture.width || other->height != picture.height)
        refuse(path, "the sizes differ");
    return picture;
}

static void print_distance(const Picture *a, const char *path)
{
    Picture b = load_like(a, path);
    int most = 0;
    for (size_t i = 0; i < (size_t)b.width * b.height * 3; i++)
        if (abs(a->pixels[i] - b.pixels[i]) > most)
            most = abs(a->pixels[i] - b.pixels[i]);
    printf("%d\n", most);
    stbi_image_free(b.pixels);
}

static void print_differing(const Picture *a, const char *path, char **rectangle)
{
    Picture b = load_like(a, path);
    int box[4] = {0};
    for (int i = 0; i < 4 && rectangle[i]; i++)
        box[i] = number(rectangle[i]);
    size_t count = 0;
    for (int y = 0; y < b.height; y++)
        for (int x = 0; x < b.width; x++) {
            bool left_out = x >= box[0] && y >= box[1] && x < box[0] + box[2] && y < box[1] + box[3];
            count += !left_out && memcmp(pixel(a, x, y), pixel(&b, x, y), 3) != 0;
        }
    printf("%zu\n", count);
    stbi_image_free(b.pixels);
}

static void print_pixel(const Picture *picture, int x, int y)
{
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height)
        refuse("picture", "no such pixel");
    const unsigned char *colour = pixel(picture, x, y);
    printf("%d %d %d\n", colour[0], colour[1], colour[2]);
}

/* Returns how many channels it read: none if there is no such map. Its texels end the file, from the bottom row up. */
static int read_floats(const char *png, const char *ending, const Picture *picture, int x, int y, float *value)
{
    char path[4096], kind[2];
    snprintf(path, sizeof path, "%.*s%s", (int)(strlen(png) - strlen(".png")), png, ending);
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    size_t channels = fread(kind, sizeof kind, 1, file) && kind[1] == 'F' ? 3 : 1;
    long from_end = ((long)(y + 1) * picture->width - x) * (long)(channels * sizeof *value);
    if (fseek(file, -from_end, SEEK_END) != 0 || fread(value, sizeof *value, channels, file) != channels)
        refuse(path, "it is too short");
    fclose(file);
    return (int)channels;
}

static void print_texel(const char *path, int x, int y)
{
    Picture picture;
    picture.pixels = stbi_load(path, &picture.width, &picture.height, NULL, 4);
    if (!picture.pixels || x < 0 || y < 0 || x >= picture.width || y >= picture.height)
        refuse(path, "no such pixel");
    float value[6];
    int count = read_floats(path, ".pfm", &picture, x, y, value);
    count += read_floats(path, ".alpha.pfm", &picture, x, y, value + count);
    for (int i = 0; i < (count ? count : 4); i++)
        printf(i ? " %.9g" : "%.9g", count ? value[i] : (float)picture.pixels[((size_t)y * picture.width + x) * 4 + i]);
    putchar('\n');
    stbi_image_free(picture.pixels);
}

enum { TEXT_HEIGHT = 10, TEXT_MARGIN = 3, MOST_TEXT_WIDTH = 256 };

typedef struct Lettering {
    int width, ink_x, ink_y;
    bool ink[TEXT_HEIGHT][MOST_TEXT_WIDTH];
} Lettering;

static Lettering letter(char *text)
{
    static struct {
        float x, y, z, colour;
    } quads[1024][4];
    Lettering lettering = {.width = stb_easy_font_width(text) + 2 * TEXT_MARGIN};
    int count = stb_easy_font_print(TEXT_MARGIN, 0, text, NULL, quads, sizeof quads);
    if (count == 0 || lettering.width > MOST_TEXT_WIDTH)
        refuse(text, "it is blank, or too long");
    for (int q = 0; q < count; q++)
        for (int y = (int)quads[q][0].y; y < (int)quads[q][2].y && y < TEXT_HEIGHT; y++)
            for (int x = (int)quads[q][0].x; x < (int)quads[q][2].x; x++)
                lettering.ink[y][x] = true;
    lettering.ink_x = (int)quads[0][0].x;
    lettering.ink_y = (int)quads[0][0].y;
    return lettering;
}

static bool is_lettered(const Picture *picture, int left, int top, const Lettering *lettering)
{
    const unsigned char *ink = pixel(picture, left + lettering->ink_x, top + lettering->ink_y);
    for (int y = 0; y < TEXT_HEIGHT; y++)
        for (int x = 0; x < lettering->width; x++)
            if ((memcmp(pixel(picture, left + x, top + y), ink, 3) == 0) != lettering->ink[y][x])
                return false;
    return true;
}

static bool says(const Picture *picture, char *text)
{
    Lettering lettering = letter(text);
    for (int top = 0; top + TEXT_HEIGHT <= picture->height; top++)
        for (int left = 0; left + lettering.width <= picture->width; left++)
            if (is_lettered(picture, left, top, &lettering))
                return true;
    return false;
}

static int write_line(const char *path, char **numbers)
{
    int width = number(numbers[0]), height = number(numbers[1]);
    unsigned char *pixels = calloc((size_t)width * height, 3);
    if (!pixels)
        refuse(path, "out of memory");
    memset(pixels + 3 * ((size_t)number(numbers[3]) * width + number(numbers[2])), 255, 3 * (size_t)number(numbers[4]));
    int written = stbi_write_png(path, width, height, 3, pixels, 0);
    free(pixels);
    return !written;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        refuse("picture", "too few arguments");
    if (strcmp(argv[1], "line") == 0 && argc == 8)
        return write_line(argv[2], argv + 3);
    Picture picture = load(argv[2]);
    int status = 0;
    if (strcmp(argv[1], "differing") == 0 && argc >= 4)
        print_differing(&picture, argv[3], argv + 4);
    else if (strcmp(argv[1], "distance") == 0 && argc == 4)
        print_distance(&picture, argv[3]);
    else if (strcmp(argv[1], "pixel") == 0 && argc == 5)
        print_pixel(&picture, number(argv[3]), number(argv[4]));
    else if (strcmp(argv[1], "texel") == 0 && argc == 5)
        print_texel(argv[2], number(argv[3]), number(argv[4]));
    else if (strcmp(argv[1], "says") == 0 && argc == 4)
        status = !says(&picture, argv[3]);
    else if (strcmp(argv[1], "size") == 0)
        printf("%dx%d\n", picture.width, picture.height);
    else if (strcmp(argv[1], "varied") == 0)
        status = memcmp(picture.pixels, picture.pixels + 3, ((size_t)picture.width * picture.height - 1) * 3) == 0;
    else
        refuse(argv[1], "no such question");
    stbi_image_free(picture.pixels);
    return status;
}
