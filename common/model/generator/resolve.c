#include "common/model/generator/resolve.h"

static TypeKind kind_with_group(const Declared *declared, const Group *group)
{
    bool integer = declared->kind == KIND_INT || declared->kind == KIND_UINT || declared->kind == KIND_ENUM;
    if (!group || group->special || !integer)
        return declared->kind;
    return group->flags ? KIND_FLAGS : KIND_ENUM;
}

const Variant *resolve_variant(Registry *registry, const char *type, const char *group_name, const char *class_name)
{
    const Declared *declared = registry_type(registry, type);
    class_name = class_name ? class_name : declared->class_name;
    Group *group = group_name && !class_name ? g_tree_lookup(registry->groups, group_name) : NULL;
    if (!group || !group->enumerants->len)
        group = declared->group && !class_name ? g_tree_lookup(registry->groups, declared->group) : NULL;
    const char *qualifier = group && g_strcmp0(group->name, declared->group) != 0 ? group->name : NULL;
    if (g_strcmp0(class_name, declared->class_name) != 0)
        qualifier = class_name;
    GString *id = g_string_new(g_strjoin("_", declared->name, qualifier, NULL));
    g_string_replace(id, "*", "pointer", 0);
    g_string_replace(id, " ", "_", 0);
    Variant *variant = g_tree_lookup(registry->variants, id->str);
    if (variant)
        return variant;

    variant = g_new0(Variant, 1);
    *variant = (Variant){.id = id->str, .name = declared->name, .group = group, .declared = declared};
    variant->kind = class_name ? KIND_HANDLE : kind_with_group(declared, group);
    if (group)
        group->used = true;
    if (class_name) {
        variant->object_class = registry_class(registry, class_name);
        if (!variant->object_class->c_type)
            variant->object_class->c_type = declared->name;
    }
    g_tree_insert(registry->variants, id->str, variant);
    return variant;
}

static void resolve_length(Member *member, const GPtrArray *siblings)
{
    member->length_index = -1;
    for (unsigned i = 0; member->length && i < siblings->len; i++)
        if (g_str_equal(((const Member *)siblings->pdata[i])->name, member->length))
            member->length_index = (int)i;
    if (member->length && member->length_index < 0)
        member->count = 0;
}

static Shape pointer_shape(const Member *member, TypeKind kind, unsigned stars)
{
    if (stars > 1)
        return SHAPE_POINTERS;
    bool unsized_text = kind == KIND_CHAR && member->is_const && !member->count;
    return member->string || unsized_text ? SHAPE_STRING : SHAPE_POINTER;
}

static void resolve_member(Registry *registry, Member *member, const GPtrArray *siblings)
{
    const Declared *declared = registry_type(registry, member->type);
    const char *type = declared->name;
    unsigned stars = member->stars;
    resolve_length(member, siblings);
    if (stars && g_str_equal(member->name, "pNext") && !member->opaque) {
        member->shape = SHAPE_CHAIN;
        member->variant = resolve_variant(registry, "void", NULL, NULL);
        return;
    }
    /* The last star belongs to the type where the pointer itself is the value. */
    bool foreign = declared->kind == KIND_OPAQUE || !registry_knows(registry, declared->name);
    if (stars && (member->opaque || foreign || (member->flags & ROLE_RESULT))) {
        type = "void *";
        stars = 0;
    } else if (stars && declared->kind == KIND_VOID && (stars > 1 || member->class_name)) {
        type = member->is_const && !member->class_name ? "const void *" : "void *";
        stars--;
        member->count = member->count || member->is_const ? member->count : 1;
    }
    member->variant = resolve_variant(registry, type, member->group, member->opaque ? NULL : member->class_name);
    member->shape = member->fixed ? SHAPE_FIXED : stars ? pointer_shape(member, declared->kind, stars) : SHAPE_VALUE;
}

/* Why the tables alone cannot record this parameter, or null. */
static const char *obstacle(const Member *member)
{
    if (member->measure || member->opaque || (member->flags & ROLE_RESULT))
        return NULL;
    if ((member->shape == SHAPE_POINTER || member->shape == SHAPE_POINTERS) && !member->count)
        return g_strdup_printf("the length of %s is not known", member->name);
    if (member->variant->kind == KIND_OPAQUE && !(member->flags & ROLE_OUTPUT))
        return g_strdup_printf("%s means something only in the program's process", member->name);
    return NULL;
}

static void resolve_function(Registry *registry, Function *function)
{
    const char *reason = NULL;
    for (unsigned i = 0; i < function->members->len; i++) {
        Member *member = function->members->pdata[i];
        resolve_member(registry, member, function->members);
        reason = reason || function->support != SUPPORT_GENERIC ? reason : obstacle(member);
        if (member->flags & ROLE_OUTPUT)
            function->traits |= TRAIT_outputs;
    }
    if (!registry_knows(registry, function->name) && function->support < SUPPORT_IGNORABLE)
        reason = "the headers that projects build with do not have it";
    if (reason) {
        function->support = SUPPORT_UNSUPPORTED;
        function->reason = reason;
    }
}

/* Commands of other platforms have types that cannot be spelled here. */
static void drop_foreign_functions(Registry *registry)
{
    GPtrArray *foreign = g_ptr_array_new();
    EACH_VALUE (Function, function, registry->functions)
        for (unsigned i = 0; i < function->members->len; i++) {
            const Declared *declared = registry_type(registry, ((const Member *)function->members->pdata[i])->type);
            if (!registry_knows(registry, declared->name) && !registry_knows(registry, function->name))
                g_ptr_array_add(foreign, (char *)function->name);
        }
    for (unsigned i = 0; i < foreign->len; i++)
        g_tree_remove(registry->functions, foreign->pdata[i]);
}

static int by_value_then_merit(const void *first, const void *second)
{
    const Enumerant *a = *(Enumerant *const *)first, *b = *(Enumerant *const *)second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->core != b->core ? b->core - a->core : (int)a->order - (int)b->order;
}

void resolve_registry(Registry *registry)
{
    drop_foreign_functions(registry);
    EACH_VALUE (Declared, declared, registry->declared) {
        if (declared->alias || declared->kind == KIND_OPAQUE || !registry_knows(registry, declared->name))
            continue;
        resolve_variant(registry, declared->name, NULL, NULL);
        for (unsigned i = 0; declared->members && i < declared->members->len; i++)
            resolve_member(registry, declared->members->pdata[i], declared->members);
    }
    unsigned functions = 0, variants = 0, classes = 0;
    EACH_VALUE (Function, function, registry->functions) {
        resolve_function(registry, function);
        function->index = functions++;
    }
    EACH_VALUE (Variant, variant, registry->variants)
        variant->index = variants++;
    EACH_VALUE (Class, object_class, registry->classes)
        object_class->index = classes++;
    EACH_VALUE (Group, group, registry->groups)
        g_ptr_array_sort(group->enumerants, by_value_then_merit);
}
