/* Print, then parse: a call of every command that can be replayed, with random arguments, reads back as it was. */
#include "common/ir/print.h"
#include "common/ir/refine.h"
#include "common/model/vulkan_model.h"
#include "tests/unit/sample_project.h"
#include "tests/unit/unit.h"

#include <stdio.h>

enum { SEED = 20261225, MOST_DEPTH = 4 };

typedef struct Maker {
    Arena arena;
    GRand *random;
    const Api *api;
    Object *objects; /* two for each class: a variable, and a member of another */
    Asset assets[2];
} Maker;

static uint32_t below(const Maker *maker, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(maker->random, 0, (gint32)limit);
}

static uint64_t random_bits(const Maker *maker, const Type *type)
{
    /* As floats and doubles these are minus zero, infinities, quiet and signalling NaNs, and denormals. */
    static const uint64_t EXTREMES[] = {
        0,
        1,
        0x7fffffff,
        0x80000000,
        0x7f800000,
        0xff800000,
        0x7fc00000,
        0xffc00001,
        0x7f800001,
        INT64_MAX,
        0x8000000000000000,
        0x7ff0000000000000,
        0x7ff8000000000000,
        0x7ff0000000000001,
        UINT64_MAX,
    };
    uint64_t noise = (uint64_t)g_rand_int(maker->random) << 32U | g_rand_int(maker->random);
    if (type->kind == KIND_BOOL)
        return noise & 1;
    uint64_t named = type->constant_count ? type->constants[below(maker, type->constant_count)].value : noise & 0xff;
    const uint64_t choices[] = {noise, EXTREMES[below(maker, COUNT_OF(EXTREMES))], named, named | 4};
    return choices[below(maker, COUNT_OF(choices))];
}

static Value random_string(Maker *maker, const Type *type, uint32_t most)
{
    static const char AWKWARD[] = "\"\\?\n\r\t%*/01=\0\xff\xc3\xa9";
    uint32_t length = below(maker, MIN(most, 12));
    char *text = arena_alloc(&maker->arena, length + 1);
    for (uint32_t i = 0; i < length; i++)
        text[i] = (char)(below(maker, 3) ? AWKWARD[below(maker, sizeof AWKWARD - 1)] : (char)below(maker, 256));
    return (Value){.kind = VALUE_STRING, .type = type, .text = text, .length = length};
}

static Value random_field(Maker *maker, const Field *field, unsigned depth);

static Value random_value(Maker *maker, const Type *type, unsigned depth)
{
    Value value = value_zero(&maker->arena, &(Field){.type = type});
    if (type->kind == KIND_UNION)
        value.member = below(maker, type->field_count);
    if (type->kind == KIND_STRUCT || type->kind == KIND_UNION) {
        for (uint32_t i = type->tagged; i < value.count; i++) {
            const Field *field = &type->fields[value.member + i];
            value.items[i] = below(maker, 4) ? random_field(maker, field, depth + 1) : value_zero(&maker->arena, field);
        }
    } else if (type->object_class) {
        size_t index = (size_t)(type->object_class - maker->api->classes) * 2 + below(maker, 2);
        value_set_object(&value, below(maker, 5) ? &maker->objects[index] : NULL);
    } else if (type->kind == KIND_OFFSET) {
        value.bits = below(maker, 1000);
    } else if (type->kind != KIND_OPAQUE) {
        value_set_bits(&value, random_bits(maker, type));
    }
    return value;
}

static Value random_list(Maker *maker, const Type *type, uint32_t count, unsigned depth)
{
    Value list = value_new_list(&maker->arena, type, count);
    for (uint32_t i = 0; i < count; i++)
        list.items[i] = random_value(maker, type, depth);
    return list;
}

static Value random_field(Maker *maker, const Field *field, unsigned depth)
{
    const Type *type = field->type;
    if (field->shape == SHAPE_VALUE)
        return random_value(maker, type, depth);
    if (field->shape == SHAPE_FIXED)
        return type->kind == KIND_CHAR ? random_string(maker, type, field->count)
                                       : random_list(maker, type, field->count, depth);
    if (depth > MOST_DEPTH || type->kind == KIND_OPAQUE || !below(maker, 8))
        return value_zero(&maker->arena, field);
    if (field->shape == SHAPE_CHAIN)
        return random_list(maker, maker->api->tagged[below(maker, maker->api->tagged_count)], 1, depth + 1);
    if ((field->flags & ROLE_OUTPUT) && !type->object_class)
        return (Value){.kind = VALUE_SCRATCH, .type = type, .bits = below(maker, 100)};
    if (field->shape == SHAPE_POINTERS) {
        Value list = value_new_list(&maker->arena, type, 1 + below(maker, 2));
        for (uint32_t i = 0; i < list.count; i++)
            list.items[i] = random_field(maker, &(Field){.type = type, .shape = SHAPE_POINTER}, depth + 1);
        return list;
    }
    if (field->shape == SHAPE_STRING || type->kind == KIND_CHAR)
        return random_string(maker, type, UINT32_MAX);
    if (type->kind != KIND_VOID)
        return random_list(maker, type, field->flags & ROLE_OUTPUT ? 1 : 1 + below(maker, 3), depth);
    if (below(maker, 2))
        return (Value){.kind = VALUE_OFFSET, .type = type, .bits = 1 + below(maker, 1000)};
    uint32_t kind = below(maker, 2);
    return (Value){.kind = VALUE_DATA,
                   .type = type,
                   .asset = &maker->assets[kind],
                   .offset = kind == ASSET_BLOB ? (int64_t)below(maker, 3) - 1 : 0};
}

static Call *random_call(Maker *maker, const Command *command)
{
    Call *call = call_new(&maker->arena, command);
    for (uint32_t i = 0; i < command->arguments.field_count; i++) {
        const Field *field = &command->arguments.fields[i];
        if (i < command->parameter_count || field->type->object_class)
            call->args[i] = random_field(maker, field, 0);
    }
    refine_call(&maker->arena, maker->api, call);
    return call;
}

static char *declare_objects(Maker *maker)
{
    GString *text = g_string_new(NULL);
    maker->objects = ARENA_NEW(&maker->arena, Object, maker->api->class_count * 2);
    for (uint32_t i = 0; i < maker->api->class_count; i++) {
        const ObjectClass *object_class = &maker->api->classes[i];
        Object *holder = ARENA_NEW(&maker->arena, Object, 1);
        *holder = (Object){object_class, .c_name = arena_printf(&maker->arena, "holder_%u", i), .has_members = true};
        maker->objects[2 * i] = (Object){object_class, .c_name = arena_printf(&maker->arena, "plain_%u", i)};
        maker->objects[2 * i + 1] = i % 2 ? *holder : (Object){object_class, .c_name = "part", .parent = holder};
        /* The headers may lack an optional class. */
        const char *type = object_class->c_type ? object_class->c_type : "int";
        g_string_append_printf(text, "extern %s plain_%u;\nextern struct holder_%u { %s id; %s part; } holder_%u;\n",
                               type, i, i, type, type, i);
    }
    return g_string_free(text, false);
}

/* Objects and assets are the same if they are named alike, a null pointer is offset 0, and a union of zeros has no
 * member. */
static bool is_same(const Value *a, const Value *b)
{
    if ((a->kind == VALUE_OFFSET || a->kind == VALUE_UNION) && value_is_zero(a))
        return value_is_zero(b);
    if (a->kind != b->kind)
        return false;
    if (a->kind == VALUE_OBJECT)
        return g_str_equal(a->object->c_name, b->object->c_name) && !a->object->parent == !b->object->parent &&
               (!a->object->parent || g_str_equal(a->object->parent->c_name, b->object->parent->c_name));
    if (a->kind == VALUE_DATA)
        return a->asset->kind == b->asset->kind && g_str_equal(a->asset->name, b->asset->name) &&
               a->offset == b->offset;
    if (a->kind != VALUE_LIST && a->kind != VALUE_STRUCT && a->kind != VALUE_UNION)
        return value_equal(a, b);
    bool same = a->type == b->type && a->count == b->count && a->member == b->member;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = is_same(&a->items[i], &b->items[i]);
    return same;
}

static unsigned count_unlike(const Api *api, const GPtrArray *calls, const GArray *statements)
{
    unsigned unlike = 0;
    for (guint i = 0; i < MIN(calls->len, statements->len); i++) {
        const Call *call = calls->pdata[i];
        const Statement *read = &g_array_index(statements, Statement, i);
        bool same = read->call && !read->unread && read->call->command == call->command;
        for (uint32_t j = 0; same && j < call->command->arguments.field_count; j++)
            same = is_same(&call->args[j], &read->call->args[j]);
        if (same || ++unlike > 5)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        print_call(text, api, call, 0);
        if (read->call)
            print_call(g_string_append(text, "was read as\n"), api, read->call, 0);
        fprintf(stderr, "%s%s\n", text->str, read->unread ? "and not followed" : "");
    }
    return unlike;
}

static void check_api(const Api *api)
{
    Maker maker = {.random = g_rand_new_with_seed(SEED),
                   .api = api,
                   .assets = {{.kind = ASSET_BLOB, .name = "some.1"}, {.kind = ASSET_SHADER, .name = "some.vert"}}};
    g_autofree char *declarations = declare_objects(&maker);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    g_autoptr(GString) body = g_string_new(NULL);
    for (uint32_t i = 0; calls->len < 3000; i = (i + 1) % api->command_count) {
        const Command *command = &api->commands[i];
        /* Some pseudo-calls never reach a project, and a command with a classic form is read as that form. */
        if (command->support > SUPPORT_CUSTOM || (command->traits & TRAIT_pseudo) ||
            model_attribute(command, ATTRIBUTE_classic_form))
            continue;
        g_ptr_array_add(calls, random_call(&maker, command));
        print_call(body, api, calls->pdata[calls->len - 1], 4);
    }

    Sample sample;
    sample_init(&sample, api);
    sample_write_objects(&sample, api, declarations);
    sample_write_function(&sample, "frame", "", body->str);
    sample_write(&sample, "blobs/some.1.zst", "", 0);
    sample_write(&sample, "shaders/some.vert", "", 0);
    g_autoptr(GError) error = NULL;
    if (!sample_read(&sample, &error))
        fail_msg("%s", error->message);
    assert_int_equal(count_unlike(api, calls, sample.source.parts[PART_FRAME]), 0);
    assert_int_equal(sample.source.parts[PART_FRAME]->len, calls->len);
    sample_finish(&sample);
    g_rand_free(maker.random);
    arena_finish(&maker.arena);
}

static void gl_calls_read_back(G_GNUC_UNUSED void **state)
{
    check_api(&gl_api);
}

static void vulkan_calls_read_back(G_GNUC_UNUSED void **state)
{
    check_api(&vulkan_api);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(gl_calls_read_back), cmocka_unit_test(vulkan_calls_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
