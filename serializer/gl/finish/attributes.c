#include "serializer/gl/finish/attributes.h"

#include "serializer/gl/programs.h"

enum { ATTRIBUTES = 16 };

/* Each has a bit for each attribute. */
typedef struct AttributeUse {
    uint32_t active;   /* in some program */
    uint32_t joined;   /* it continues a matrix or an array */
    uint32_t reserved; /* for a built-in attribute of some program */
    uint32_t clashing; /* both active and reserved in one program */
    uint32_t fixed;    /* a shader's text or a range of bindings may name it */
    uint32_t named;    /* by any call */
} AttributeUse;

static bool is_attribute(const Field *field, const Value *value)
{
    return (field->traits & FIELD_TRAIT_attribute_number) && value_bits(value) < ATTRIBUTES;
}

static void note_link(const GlLowering *gl, const Call *note, AttributeUse *use)
{
    uint32_t active = (uint32_t)value_bits(call_arg(note, FIELD_active)),
             reserved = (uint32_t)value_bits(call_arg(note, FIELD_reserved));
    use->active |= active;
    use->joined |= (uint32_t)value_bits(call_arg(note, FIELD_joined));
    use->reserved |= reserved;
    use->clashing |= active & reserved;
    if (programs_may_place_attributes(gl, value_object(call_arg(note, FIELD_program))))
        use->fixed |= active;
}

static bool names_attributes_otherwise(const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    const Value *text = rules->edits == CLASS(assembly_program) ? call_arg(call, FIELD_string) : NULL;
    if (text && text->kind == VALUE_DATA)
        return memmem(text->asset->bytes, text->asset->size, "attrib", strlen("attrib"));
    return rules->edits == CLASS(vertex_array) && call_arg(call, FIELD_first);
}

static AttributeUse take_notes(GlLowering *gl)
{
    AttributeUse use = {.fixed = 1}; /* attribute 0 is the vertex itself */
    g_autoptr(GPtrArray) calls = capture_restart_calls(gl->capture);
    const char *section = NULL;
    EACH (Call, call, calls) {
        section = call->section ? call->section : section;
        if (command_of(call) == CMD_attributes_are) {
            note_link(gl, call, &use);
            continue;
        }
        call->section = g_steal_pointer(&section);
        g_ptr_array_add(gl->capture->calls, call);
        use.fixed |= names_attributes_otherwise(call) ? UINT32_MAX : 0;
        for (uint32_t i = 0; i < call->command->parameter_count; i++)
            if (is_attribute(&call->command->arguments.fields[i], &call->args[i]))
                use.named |= 1U << value_bits(&call->args[i]);
    }
    return use;
}

/* The first of `count` numbers in a row that are not taken, or 0. Those that stand for no built-in attribute come
 * first, since fixed-function draws use the others too. */
static unsigned find_room(uint32_t taken, unsigned count)
{
    static const unsigned ORDER[] = {6, 7, 1, 15, 14, 13, 12, 11, 10, 9, 5, 4, 8, 2, 3};
    for (size_t i = 0; i < COUNT_OF(ORDER) && count < ATTRIBUTES; i++)
        if (ORDER[i] + count <= ATTRIBUTES && !(taken & ((1U << count) - 1) << ORDER[i]))
            return ORDER[i];
    return 0;
}

static void choose_numbers(AttributeUse use, unsigned numbers[ATTRIBUTES])
{
    for (unsigned i = 0; i < ATTRIBUTES; i++)
        numbers[i] = i;
    uint32_t taken = use.active | use.reserved | use.fixed;
    for (unsigned first = 0, count; first < ATTRIBUTES; first += count) {
        for (count = 1; first + count < ATTRIBUTES && (use.joined >> (first + count) & 1);)
            count++;
        uint32_t run = ((1U << count) - 1) << first;
        if (!(run & use.clashing) || (run & use.fixed))
            continue;
        unsigned room = find_room(taken | use.named, count);
        room = room ? room : find_room(taken, count);
        for (unsigned i = 0; room && i < count; i++) {
            numbers[first + i] = room + i;
            numbers[room + i] = first + i;
            taken |= 1U << (room + i);
        }
    }
}

void attributes_renumber(GlLowering *gl)
{
    AttributeUse use = take_notes(gl);
    if (!use.clashing)
        return;
    unsigned numbers[ATTRIBUTES];
    choose_numbers(use, numbers);
    EACH (Call, call, gl->capture->calls)
        for (uint32_t i = 0; i < call->command->parameter_count; i++)
            if (is_attribute(&call->command->arguments.fields[i], &call->args[i]))
                value_set_bits(&call->args[i], numbers[value_bits(&call->args[i])]);
}
