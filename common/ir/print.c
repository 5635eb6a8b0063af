#include "common/ir/print.h"

#include "common/util/text.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Scalars as C: enumerants and flags by name, floats in their shortest exact form. */

enum { SMALL_NUMBER = 256, LONGEST_PLAIN = 9 };

static locale_t c_locale(void)
{
    static gsize locale;
    if (g_once_init_enter(&locale))
        g_once_init_leave(&locale, (gsize)newlocale(LC_ALL_MASK, "C", NULL));
    return (locale_t)locale; // NOLINT(performance-no-int-to-ptr)
}

static bool reads_back(const char *text, double number, bool single)
{
    return single ? strtof(text, NULL) == (float)number : strtod(text, NULL) == number;
}

static void print_finite(GString *out, double number, bool single)
{
    /* %g drops trailing zeros, so the digits that every normal number keeps are a fair first try. */
    bool normal = single ? isnormal((float)number) : isnormal(number);
    int digits = !normal ? 1 : single ? FLT_DIG : DBL_DIG;
    char text[40];
    locale_t previous = uselocale(c_locale());
    do
        (void)snprintf(text, sizeof text, "%.*g", digits++, number);
    while (!reads_back(text, number, single));
    const char *exponent = strstr(text, "e+");
    if (exponent && strtol(exponent + 1, NULL, 10) < LONGEST_PLAIN)
        (void)snprintf(text, sizeof text, "%.0f", strtod(text, NULL));
    uselocale(previous);
    g_string_append(out, text);
    g_string_append(out, strpbrk(text, ".e") ? "" : ".0");
    g_string_append(out, single ? "f" : "");
}

void print_float(GString *out, uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    if (isfinite(number))
        print_finite(out, number, true);
    else if (isinf(number))
        g_string_append(out, number < 0 ? "-INFINITY" : "INFINITY");
    else if (bits == 0x7fc00000)
        g_string_append(out, "NAN");
    else
        g_string_append_printf(out, "float_bits(0x%08" PRIX32 ")", bits);
}

void print_double(GString *out, uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    if (isfinite(number))
        print_finite(out, number, false);
    else if (isinf(number))
        g_string_append(out, number < 0 ? "-INFINITY" : "INFINITY");
    else if (bits == UINT64_C(0x7ff8000000000000))
        g_string_append(out, "NAN");
    else
        g_string_append_printf(out, "double_bits(0x%016" PRIX64 ")", bits);
}

static const char *name_in(const Type *type, uint64_t bits)
{
    const char *name = model_constant_name(type->constants, type->constant_count, bits);
    if (!name && type->size == sizeof(int32_t) && type->kind == KIND_ENUM)
        name = model_constant_name(type->constants, type->constant_count, (uint64_t)(int64_t)(int32_t)bits);
    return name;
}

static void print_unsigned(GString *out, uint64_t bits, bool hexadecimal)
{
    if (bits == UINT64_MAX)
        g_string_append(out, "UINT64_MAX");
    else if (bits > INT64_MAX || bits == UINT32_MAX || (hexadecimal && bits > 9))
        g_string_append_printf(out, "0x%" PRIX64, bits);
    else
        g_string_append_printf(out, "%" PRIu64, bits);
}

static void print_signed(GString *out, int64_t number)
{
    if (number == INT64_MIN)
        g_string_append(out, "INT64_MIN");
    else
        g_string_append_printf(out, "%" PRId64, number);
}

/* Whether the type's names are a numbered series, such as the texture units, which goes on past the last name. */
static bool continues_series(const Type *type, uint64_t bits)
{
    if (type->constant_count < 2)
        return false;
    const Constant *first = type->constants, *last = first + type->constant_count - 1;
    return g_str_has_suffix(first->name, "0") && strncmp(first->name, last->name, strlen(first->name) - 1) == 0 &&
           bits > last->value && bits - first->value < SMALL_NUMBER;
}

static void print_enumerant(GString *out, const Api *api, const Type *type, uint64_t bits)
{
    const char *name = model_constant_name(api->constants, api->constant_count, bits);
    if (continues_series(type, bits))
        g_string_append_printf(out, "%s + %" PRIu64, type->constants->name, bits - type->constants->value);
    else if (name)
        g_string_append(out, name);
    else
        print_unsigned(out, bits, bits >= SMALL_NUMBER);
}

static void print_flags(GString *out, const Type *type, uint64_t bits)
{
    const char *separator = "";
    for (uint64_t bit = 1; bit && bit <= bits; bit <<= 1) {
        const char *name = bits & bit ? name_in(type, bit) : NULL;
        if (name) {
            g_string_append(g_string_append(out, separator), name);
            separator = " | ";
            bits &= ~bit;
        }
    }
    if (bits || !*separator)
        print_unsigned(g_string_append(out, separator), bits, true);
}

/* A float that has names stands for an enumerant, as in glTexParameterf. */
static const char *name_of_float(const Value *value)
{
    double number = value_real(value);
    bool whole = number >= 1 && number < INT32_MAX && number == floor(number);
    return whole ? name_in(value->type, (uint64_t)number) : NULL;
}

void print_number(GString *out, const Api *api, const Value *value, const Field *field)
{
    const Type *type = value->type;
    uint64_t bits = value->bits;
    const char *name = !type->constant_count      ? NULL
                       : type->kind == KIND_FLOAT ? name_of_float(value)
                                                  : name_in(type, bits);
    if (name)
        g_string_append(out, name);
    else if (type->kind == KIND_FLOAT && type->size == sizeof(float))
        print_float(out, (uint32_t)bits);
    else if (type->kind == KIND_FLOAT)
        print_double(out, bits);
    else if (type->kind == KIND_ENUM)
        print_enumerant(out, api, type, bits);
    else if (type->kind == KIND_FLAGS)
        print_flags(out, type, bits);
    else if (type->kind == KIND_BOOL && bits <= 1)
        g_string_append(out, bits ? "true" : "false");
    else if (type->kind == KIND_OPAQUE || (type->kind == KIND_HANDLE && type->size == sizeof(void *) && !bits))
        g_string_append(out, "NULL");
    else if (type->kind == KIND_HANDLE && type->size == sizeof(void *))
        g_string_append_printf(out, "(%s)0x%" PRIX64, type->name, bits);
    else if (type->kind == KIND_INT || type->kind == KIND_HANDLE)
        print_signed(out, type->kind == KIND_INT ? (int64_t)bits : (int32_t)bits);
    else
        print_unsigned(out, bits, field && strcasestr(field->name, "mask"));
}

/* Expressions and statements. Each is first tried on one line, and broken up only if that is too long. */

enum { INDENT = 4, DEEPEST_INDENT = 64, MATRIX_SIDE = 4, CLOSING = 2 };

typedef struct ValuePrinter {
    GString *out;
    const Api *api;
    size_t limit; /* a try on one line gives up once the text is this long */
    unsigned indent;
    bool one_line;
} ValuePrinter;

/* Where a value stands. */
typedef struct PrintSlot {
    const Field *field;
    bool element; /* of the field's array, and not the field itself */
    bool braced;  /* within an initializer, where a structure needs no type */
} PrintSlot;

static void expression(ValuePrinter *printer, const Value *value, PrintSlot slot);

static void put(const ValuePrinter *printer, const char *text)
{
    g_string_append(printer->out, text);
}

static void new_line(const ValuePrinter *printer)
{
    GString *out = printer->out;
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_printf(out, "\n%*s", (int)MIN(printer->indent, DEEPEST_INDENT), "");
}

static size_t line_start(const GString *out)
{
    const char *newline = memrchr(out->str, '\n', out->len);
    return newline ? (size_t)(newline + 1 - out->str) : 0;
}

/* Prints the value if it fits in what is left of the line. */
static bool try_one_line(const ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    size_t start = printer->out->len;
    ValuePrinter flat = *printer;
    flat.one_line = true;
    flat.limit = line_start(printer->out) + PRINT_COLUMNS - CLOSING;
    expression(&flat, value, slot);
    if (printer->out->len <= flat.limit)
        return true;
    g_string_truncate(printer->out, start);
    return false;
}

static void fit(ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    if (printer->one_line || !try_one_line(printer, value, slot))
        expression(printer, value, slot);
}

static bool is_aggregate(const Value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_STRUCT || value->kind == VALUE_UNION;
}

static void open_braces(ValuePrinter *printer)
{
    put(printer, "{");
    printer->indent += INDENT;
}

static void separate(const ValuePrinter *printer, bool first)
{
    put(printer, first ? "" : ", ");
    if (!printer->one_line)
        new_line(printer);
}

static void close_braces(ValuePrinter *printer, bool empty)
{
    printer->indent -= INDENT;
    if (!empty && !printer->one_line) {
        put(printer, ",");
        new_line(printer);
    }
    put(printer, empty ? "0}" : "}");
}

/* gcc warns of a plain {0}, within another initializer, where the first member has braces of its own. */
static bool needs_first_member(const Value *value)
{
    return value->type->fields->shape <= SHAPE_FIXED && is_aggregate(value->items) && value_is_zero(value);
}

static void members(ValuePrinter *printer, const Value *value)
{
    bool first = true;
    open_braces(printer);
    for (uint32_t i = 0; i < value->count && printer->out->len <= printer->limit; i++) {
        const Field *field = &value->type->fields[value->member + i];
        bool always = value->kind == VALUE_UNION || field->flags & ROLE_SHOWN ||
                      (i == 0 && (value->type->tagged || needs_first_member(value)));
        if (!always && value_is_default(&value->items[i], field))
            continue;
        separate(printer, first);
        g_string_append_printf(printer->out, ".%s = ", field->name);
        fit(printer, &value->items[i], (PrintSlot){.field = field, .braced = true});
        first = false;
    }
    close_braces(printer, first);
}

/* Scalars share lines: four to a row where they may be a matrix, else as many as fit. */
static bool joins_line(const ValuePrinter *printer, const Value *list, uint32_t index, PrintSlot slot)
{
    bool rows = list->type->kind == KIND_FLOAT && list->count % MATRIX_SIDE == 0;
    if (printer->one_line || !index || is_aggregate(list->items) || (rows && index % MATRIX_SIDE == 0))
        return false;
    size_t start = printer->out->len;
    put(printer, ", ");
    if (try_one_line(printer, &list->items[index], slot))
        return true;
    g_string_truncate(printer->out, start);
    return false;
}

static void elements(ValuePrinter *printer, const Value *list, const Field *field)
{
    PrintSlot slot = {.field = field, .element = true, .braced = true};
    open_braces(printer);
    for (uint32_t i = 0; i < list->count && printer->out->len <= printer->limit; i++)
        if (!joins_line(printer, list, i, slot)) {
            separate(printer, i == 0);
            fit(printer, &list->items[i], slot);
        }
    close_braces(printer, !list->count);
}

static bool is_object_list(const Value *list)
{
    return list->count == 1 && list->items->kind == VALUE_OBJECT;
}

static void list(ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    const Field *field = slot.element ? NULL : slot.field;
    const Value *first = value->items;
    if (field && field->shape == SHAPE_FIXED)
        elements(printer, value, field);
    else if (!value->count)
        put(printer, "NULL");
    else if (is_object_list(value) || (value->count == 1 && first->kind != VALUE_LIST && is_aggregate(first))) {
        put(printer, "&");
        expression(printer, first, (PrintSlot){.field = slot.field, .element = true});
    } else if (field && (field->flags & ROLE_OUTPUT) && first->kind == VALUE_NUMBER && value->count > 1)
        g_string_append_printf(printer->out, "scratch(%zu)", (size_t)value->count * value->type->size);
    else {
        bool pointers = (field && field->shape == SHAPE_POINTERS) || value->type->kind == KIND_CHAR;
        g_string_append_printf(printer->out, pointers ? "(const %s *[])" : "(%s[])", value->type->name);
        elements(printer, value, slot.field);
    }
}

static void asset(const ValuePrinter *printer, const Value *value)
{
    const char *name = value->asset->name ? value->asset->name : "";
    bool inside = value->kind == VALUE_DATA && value->offset;
    put(printer, value->asset->kind == ASSET_SHADER ? "shader" : "blob");
    put(printer, value->kind == VALUE_SIZE ? "_size(" : inside ? "_at(" : "(");
    text_append_literal(printer->out, name, strlen(name));
    if (inside)
        g_string_append_printf(printer->out, ", %" PRId64, value->offset);
    put(printer, ")");
}

static void string(const ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    const char *c_type = slot.field && !slot.element && slot.field->shape != SHAPE_FIXED ? slot.field->c_type : NULL;
    if (c_type && !strstr(c_type, "char") && !strstr(c_type, "void"))
        g_string_append_printf(printer->out, "(%s)", c_type);
    text_append_literal(printer->out, value->text, value->length);
}

/* Long flags go on over several lines. */
static void number(ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    if (printer->one_line || value->type->kind != KIND_FLAGS) {
        print_number(printer->out, printer->api, value, slot.field);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    print_number(text, printer->api, value, slot.field);
    g_auto(GStrv) names = g_strsplit(text->str, " | ", 0);
    printer->indent += INDENT;
    for (size_t i = 0; names[i]; i++) {
        put(printer, i ? " | " : "");
        if (i && printer->out->len - line_start(printer->out) + strlen(names[i]) > PRINT_COLUMNS - CLOSING)
            new_line(printer);
        put(printer, names[i]);
    }
    printer->indent -= INDENT;
}

/* An argument that does not fit opens its braces on this line if it has any, and else moves to the next. */
static void argument(ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    if (printer->one_line) {
        expression(printer, value, slot);
        return;
    }
    if (try_one_line(printer, value, slot))
        return;
    bool is_short_list =
        value->kind == VALUE_LIST && value->count && (is_object_list(value) || value->items->kind == VALUE_CALL);
    bool opens = is_aggregate(value) && value->count && !is_short_list;
    size_t column = printer->out->len - line_start(printer->out);
    unsigned deeper =
        opens && column + strlen(value->type->name) + strlen("(const  *[]){") <= PRINT_COLUMNS ? 0 : INDENT;
    printer->indent += deeper;
    if (deeper)
        new_line(printer);
    fit(printer, value, slot);
    printer->indent -= deeper;
}

static void invocation(ValuePrinter *printer, const Call *call)
{
    put(printer, call->command->name);
    put(printer, "(");
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        put(printer, i ? ", " : "");
        argument(printer, &call->args[i], (PrintSlot){.field = &call->command->arguments.fields[i]});
    }
    put(printer, ")");
}

static void expression(ValuePrinter *printer, const Value *value, PrintSlot slot)
{
    if (printer->out->len > printer->limit)
        return;
    switch (value->kind) {
    case VALUE_NULL:
        put(printer, "NULL");
        break;
    case VALUE_NUMBER:
        number(printer, value, slot);
        break;
    case VALUE_OBJECT:
        print_object(printer->out, value->object);
        break;
    case VALUE_STRING:
        string(printer, value, slot);
        break;
    case VALUE_LIST:
        list(printer, value, slot);
        break;
    case VALUE_STRUCT:
    case VALUE_UNION:
        if (!slot.braced)
            g_string_append_printf(printer->out, "(%s)", value->type->name);
        members(printer, value);
        break;
    case VALUE_DATA:
    case VALUE_SIZE:
        asset(printer, value);
        break;
    case VALUE_OFFSET:
    case VALUE_SCRATCH:
        put(printer, value->kind == VALUE_OFFSET ? "OFFSET(" : "scratch(");
        g_string_append_printf(printer->out, value->bits > INT64_MAX ? "0x%" PRIX64 ")" : "%" PRIu64 ")", value->bits);
        break;
    case VALUE_CALL:
        invocation(printer, value->call);
        break;
    }
}

void print_object(GString *out, const Object *object)
{
    if (object->parent)
        g_string_append_c(g_string_append(out, object->parent->c_name), '.');
    g_string_append(out, object->c_name);
    g_string_append(out, object->has_members ? ".id" : "");
}

void print_value(GString *out, const Api *api, const Value *value, const Field *field)
{
    ValuePrinter printer = {.out = out, .api = api, .limit = SIZE_MAX, .one_line = true};
    expression(&printer, value, (PrintSlot){.field = field, .braced = true});
}

static void statement(ValuePrinter *printer, const Call *call)
{
    const Command *command = call->command;
    bool has_result = command->arguments.field_count > command->parameter_count;
    const Object *result = has_result ? value_object(&call->args[command->parameter_count]) : NULL;
    if (result) {
        print_object(printer->out, result);
        put(printer, " = ");
    }
    invocation(printer, call);
    put(printer, ";");
}

static void comment(GString *out, unsigned indent, const char *heading, const char *text)
{
    g_string_append_printf(out, "%*s/* %s", (int)indent, "", heading);
    text_append_comment(out, text);
    g_string_append(out, " */\n");
}

void print_call(GString *out, const Api *api, const Call *call, unsigned indent)
{
    if (call->comment)
        comment(out, indent, "", call->comment);
    if (call->problem)
        comment(out, indent, "WARNING: ", call->problem);
    if (call->disabled) {
        g_autoptr(GString) text = g_string_new(NULL);
        statement(&(ValuePrinter){.out = text, .api = api, .limit = SIZE_MAX, .one_line = true}, call);
        comment(out, indent, "", text->str);
        return;
    }
    size_t start = out->len;
    for (unsigned i = 0; i < indent; i++)
        g_string_append_c(out, ' ');
    ValuePrinter printer = {.out = out, .api = api, .limit = start + PRINT_COLUMNS, .indent = indent, .one_line = true};
    statement(&printer, call);
    if (out->len > printer.limit) {
        g_string_truncate(out, start + indent);
        statement(&(ValuePrinter){.out = out, .api = api, .limit = SIZE_MAX, .indent = indent}, call);
    }
    g_string_append_c(out, '\n');
}
