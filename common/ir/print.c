/* Expressions and statements. Each is first tried on one line, and broken up only if that is too long. */
#include "common/ir/print.h"

#include "common/util/text.h"

#include <inttypes.h>

enum { INDENT = 4, DEEPEST_INDENT = 64, MATRIX_SIDE = 4, CLOSING = 2 };

typedef struct Printer {
    GString *out;
    const Api *api;
    size_t limit; /* a try on one line gives up once the text is this long */
    unsigned indent;
    bool one_line;
} Printer;

/* Where a value stands. */
typedef struct Slot {
    const Field *field;
    bool element; /* of the field's array, and not the field itself */
    bool braced;  /* within an initializer, where a structure needs no type */
} Slot;

static void expression(Printer *printer, const Value *value, Slot slot);

static void put(const Printer *printer, const char *text)
{
    g_string_append(printer->out, text);
}

static void new_line(const Printer *printer)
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
static bool try_one_line(const Printer *printer, const Value *value, Slot slot)
{
    size_t start = printer->out->len;
    Printer flat = *printer;
    flat.one_line = true;
    flat.limit = line_start(printer->out) + PRINT_COLUMNS - CLOSING;
    expression(&flat, value, slot);
    if (printer->out->len <= flat.limit)
        return true;
    g_string_truncate(printer->out, start);
    return false;
}

static void fit(Printer *printer, const Value *value, Slot slot)
{
    if (printer->one_line || !try_one_line(printer, value, slot))
        expression(printer, value, slot);
}

static bool is_aggregate(const Value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_STRUCT || value->kind == VALUE_UNION;
}

static void open_braces(Printer *printer)
{
    put(printer, "{");
    printer->indent += INDENT;
}

static void separate(const Printer *printer, bool first)
{
    put(printer, first ? "" : ", ");
    if (!printer->one_line)
        new_line(printer);
}

static void close_braces(Printer *printer, bool empty)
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

static void members(Printer *printer, const Value *value)
{
    bool first = true;
    open_braces(printer);
    for (uint32_t i = 0; i < value->count && printer->out->len <= printer->limit; i++) {
        const Field *field = &value->type->fields[value->member + i];
        bool always = value->kind == VALUE_UNION || (i == 0 && (value->type->tagged || needs_first_member(value)));
        if (!always && value_is_default(&value->items[i], field))
            continue;
        separate(printer, first);
        g_string_append_printf(printer->out, ".%s = ", field->name);
        fit(printer, &value->items[i], (Slot){.field = field, .braced = true});
        first = false;
    }
    close_braces(printer, first);
}

/* Scalars share lines: four to a row where they may be a matrix, else as many as fit. */
static bool joins_line(const Printer *printer, const Value *list, uint32_t index, Slot slot)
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

static void elements(Printer *printer, const Value *list, const Field *field)
{
    Slot slot = {.field = field, .element = true, .braced = true};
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

static void list(Printer *printer, const Value *value, Slot slot)
{
    const Field *field = slot.element ? NULL : slot.field;
    const Value *first = value->items;
    if (field && field->shape == SHAPE_FIXED)
        elements(printer, value, field);
    else if (!value->count)
        put(printer, "NULL");
    else if (is_object_list(value) || (value->count == 1 && first->kind != VALUE_LIST && is_aggregate(first))) {
        put(printer, "&");
        expression(printer, first, (Slot){.field = slot.field, .element = true});
    } else if (field && (field->flags & ROLE_OUTPUT) && first->kind == VALUE_NUMBER && value->count > 1)
        g_string_append_printf(printer->out, "scratch(%zu)", (size_t)value->count * value->type->size);
    else {
        bool pointers = (field && field->shape == SHAPE_POINTERS) || value->type->kind == KIND_CHAR;
        g_string_append_printf(printer->out, pointers ? "(const %s *[])" : "(%s[])", value->type->name);
        elements(printer, value, slot.field);
    }
}

static void asset(const Printer *printer, const Value *value)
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

static void string(const Printer *printer, const Value *value, Slot slot)
{
    const char *c_type = slot.field && !slot.element && slot.field->shape != SHAPE_FIXED ? slot.field->c_type : NULL;
    if (c_type && !strstr(c_type, "char") && !strstr(c_type, "void"))
        g_string_append_printf(printer->out, "(%s)", c_type);
    text_append_literal(printer->out, value->text, value->length);
}

/* Long flags go on over several lines. */
static void number(Printer *printer, const Value *value, Slot slot)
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
static void argument(Printer *printer, const Value *value, Slot slot)
{
    if (printer->one_line) {
        expression(printer, value, slot);
        return;
    }
    if (try_one_line(printer, value, slot))
        return;
    bool opens = is_aggregate(value) && value->count && !(value->kind == VALUE_LIST && is_object_list(value));
    size_t column = printer->out->len - line_start(printer->out);
    unsigned deeper =
        opens && column + strlen(value->type->name) + strlen("(const  *[]){") <= PRINT_COLUMNS ? 0 : INDENT;
    printer->indent += deeper;
    if (deeper)
        new_line(printer);
    fit(printer, value, slot);
    printer->indent -= deeper;
}

static void invocation(Printer *printer, const Call *call)
{
    put(printer, call->command->name);
    put(printer, "(");
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        put(printer, i ? ", " : "");
        argument(printer, &call->args[i], (Slot){.field = &call->command->arguments.fields[i]});
    }
    put(printer, ")");
}

static void expression(Printer *printer, const Value *value, Slot slot)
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
    Printer printer = {.out = out, .api = api, .limit = SIZE_MAX, .one_line = true};
    expression(&printer, value, (Slot){.field = field, .braced = true});
}

static void statement(Printer *printer, const Call *call)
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
        statement(&(Printer){.out = text, .api = api, .limit = SIZE_MAX, .one_line = true}, call);
        comment(out, indent, "", text->str);
        return;
    }
    size_t start = out->len;
    for (unsigned i = 0; i < indent; i++)
        g_string_append_c(out, ' ');
    Printer printer = {.out = out, .api = api, .limit = start + PRINT_COLUMNS, .indent = indent, .one_line = true};
    statement(&printer, call);
    if (out->len > printer.limit) {
        g_string_truncate(out, start + indent);
        statement(&(Printer){.out = out, .api = api, .limit = SIZE_MAX, .indent = indent}, call);
    }
    g_string_append_c(out, '\n');
}
